// Long tables fold, and the workers' table sorts, filters and opens. Each <tbody> is one entry.

/** Show a table's first entries that pass `matches`. Returns the function that redraws it. */
function fold(table, matches = () => true) {
  const footer = document.createElement("p");
  const status = footer.appendChild(document.createElement("span"));
  const more = footer.appendChild(document.createElement("button"));
  footer.className = "more";
  status.role = "status";
  more.textContent = `Show all ${table.dataset.noun}`;
  table.after(footer);

  let limit = Number(table.dataset.first);
  function draw() {
    let found = 0;
    for (const entry of [...table.tBodies]) {
      entry.hidden = !matches(entry);
      entry.classList.toggle("folded", !entry.hidden && ++found > limit);
    }
    more.hidden = found <= limit;
    status.textContent = !found ? "Nothing matches." : more.hidden ? "" : `${limit} of ${found} shown.`;
  }
  more.addEventListener("click", () => {
    limit = Infinity;
    draw();
  });
  draw();
  return draw;
}

const workers = document.querySelector(".workers");
const find = document.querySelector("#find");
const only = document.querySelector("#only");

[...workers.tBodies].forEach((entry, order) => {
  Object.assign(entry.dataset, { order, id: entry.querySelector("button").textContent });
});

const redraw = fold(workers, ({ dataset }) => {
  const named = dataset.id.toLowerCase().includes(find.value.trim().toLowerCase());
  return named && (!only.value || dataset.verdict === only.value);
});

function sort(button) {
  const key = button.dataset.sort;
  const heading = button.parentElement;
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  workers.querySelector("[aria-sort]").removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const compare = key === "id" ? new Intl.Collator("en", { numeric: true }).compare : (a, b) => a - b;
  const entries = [...workers.tBodies];
  workers.append(...entries.sort((a, b) => sign * compare(a.dataset[key], b.dataset[key])));
  redraw();
}

function toggle(button) {
  const detail = button.closest("tbody").querySelector(".detail");
  detail.hidden = !detail.hidden;
  button.setAttribute("aria-expanded", String(!detail.hidden));
}

workers.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button) (button.dataset.sort ? sort : toggle)(button);
});
find.addEventListener("input", redraw);
only.addEventListener("input", redraw);
document.querySelector(".tools").hidden = false;
for (const table of document.querySelectorAll("[data-first]:not(.workers)")) fold(table);
