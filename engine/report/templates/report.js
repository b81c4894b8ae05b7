const fold = (text) => text.normalize("NFKC").toLowerCase();

for (const box of document.querySelectorAll(".search input")) {
  const frame = box.closest(".filtering");
  const count = frame.querySelector("output");
  const rows = [...frame.querySelectorAll("tbody tr")];
  const texts = rows.map((row) => fold([...row.cells].map((cell) => cell.textContent).join(" ")));
  box.addEventListener("input", () => {
    const words = fold(box.value).split(/\s+/).filter(Boolean);
    rows.forEach((row, at) => (row.hidden = !words.every((word) => texts[at].includes(word))));
    const shown = rows.filter((row) => !row.hidden).length;
    count.value = words.length ? count.dataset.words.replace("SHOWN", shown).replace("ALL", rows.length) : "";
    frame.classList.toggle("filtered", words.length > 0);
  });
  box.parentElement.hidden = false;
}
