for (const sample of document.querySelectorAll(".sample")) {
  const fold = (text) => text.normalize("NFKC").toLowerCase();
  const box = sample.querySelector("input");
  const rows = [...sample.querySelectorAll("tbody tr")];
  const texts = rows.map((row) => fold([...row.cells].map((cell) => cell.textContent).join(" ")));
  box.addEventListener("input", () => {
    const words = fold(box.value).split(/\s+/).filter(Boolean);
    rows.forEach((row, at) => (row.hidden = !words.every((word) => texts[at].includes(word))));
    const shown = rows.filter((row) => !row.hidden).length;
    sample.querySelector("output").value = words.length ? `${shown} of ${rows.length} rows` : "";
    sample.classList.toggle("filtered", words.length > 0);
  });
  box.parentElement.hidden = false;
}
