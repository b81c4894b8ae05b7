"""A Playwright script written for one Datasette table alone. Usage: URL OUT BROWSER"""

import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
ASSETS = ["*/-/static/*", "*/-/static-plugins/*", "*/favicon.ico"]
# One round trip a page, and one string: Playwright is slow at passing many small objects.
READ = """() => {
  const table = document.querySelector('table.rows-and-columns');
  const columns = [...table.tHead.rows[0].cells].map(cell => cell.dataset.column);
  const pairs = row => [...row.cells].map((cell, n) => [columns[n], cell.textContent.trim()]);
  const line = row => JSON.stringify(Object.fromEntries(pairs(row))) + '\\n';
  const next = [...document.querySelectorAll('p > a')].find(link => link.textContent === 'Next page');
  return [[...table.tBodies[0].rows].map(line).join(''), next && next.origin === location.origin ? next.href : null];
}"""

url, out, program = sys.argv[1:]
with sync_playwright() as playwright, Path(out).open("w", encoding="utf-8") as records:
    browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
    page = browser.new_context(java_script_enabled=False).new_page()
    devtools = page.context.new_cdp_session(page)  # blocks inside the browser, which is cheaper than page.route
    devtools.send("Network.enable")
    devtools.send("Network.setBlockedURLs", {"urls": ASSETS})
    while url:
        page.goto(url, wait_until="domcontentloaded")
        lines, url = page.evaluate(READ)
        records.write(lines)
        records.flush()
    browser.close()
