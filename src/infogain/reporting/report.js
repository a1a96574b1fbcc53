// The page only shows figures that the library worked out; nothing is calculated here.
"use strict";

document.documentElement.classList.add("scripted");

function makeSortable(table) {
  const headers = [...table.tHead.rows[0].cells];
  const rows = [...table.tBodies[0].rows];
  headers.forEach((header, column) => {
    header.addEventListener("click", () => {
      const reversed = { ascending: "descending", descending: "ascending" };
      const order = reversed[header.getAttribute("aria-sort")] ?? header.dataset.first;
      const sign = order === "ascending" ? 1 : -1;
      const key = (row) => row.cells[column].dataset.key;
      // Identifiers and empty cells come last either way.
      const tier = (row) => 2 * row.classList.contains("identifier") + (key(row) === undefined);
      const sorted = [...rows].sort((a, b) => tier(a) - tier(b) || sign * (key(a) - key(b)) || 0);
      table.tBodies[0].append(...sorted);
      headers.forEach((other) => other.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", order);
    });
  });
}

function makeDraggable(cutter) {
  const stops = JSON.parse(cutter.dataset.stops);
  const slider = cutter.querySelector("input");
  const track = cutter.querySelector(".track");
  const outputs = cutter.querySelectorAll("output");

  function show(stop) {
    const [place, ...texts] = stops[stop];
    slider.value = stop;
    slider.setAttribute("aria-valuetext", texts[0]);
    track.querySelector(".marker").style.left = `${100 * place}%`;
    outputs.forEach((output, index) => (output.textContent = texts[index]));
  }

  function follow(pointer) {
    const frame = track.getBoundingClientRect();
    const place = (pointer.clientX - frame.left) / frame.width;
    const distances = stops.map((stop) => Math.abs(stop[0] - place));
    show(distances.indexOf(Math.min(...distances)));
  }

  slider.addEventListener("input", () => show(slider.valueAsNumber));
  cutter.querySelector("button").addEventListener("click", () => show(slider.defaultValue));
  track.addEventListener("pointerdown", (pointer) => {
    track.setPointerCapture(pointer.pointerId);
    // A finger may only be scrolling past.
    if (pointer.pointerType !== "touch") follow(pointer);
  });
  track.addEventListener("pointermove", (pointer) => {
    if (track.hasPointerCapture(pointer.pointerId)) follow(pointer);
  });
  show(slider.defaultValue);
}

function makeFoldButton(button) {
  button.addEventListener("click", () => {
    for (const branch of document.querySelectorAll(".outline details")) {
      branch.open = button.dataset.fold === "open";
    }
  });
}

// On a narrow screen the tree scrolls, and should start at its root: the first bold text.
function showRoot(frame) {
  const root = frame.querySelector('text[style*="font-weight"]').getBoundingClientRect();
  const view = frame.getBoundingClientRect();
  frame.scrollLeft += root.left + root.width / 2 - view.left - view.width / 2;
}

function unfoldForPrint() {
  const folded = document.querySelectorAll("details.working:not([open])");
  const setOpen = (open) => folded.forEach((details) => (details.open = open));
  setOpen(true);
  addEventListener("afterprint", () => setOpen(false), { once: true });
}

document.querySelectorAll("table.ranking").forEach(makeSortable);
document.querySelectorAll(".cutter").forEach(makeDraggable);
document.querySelectorAll("button[data-fold]").forEach(makeFoldButton);
document.querySelectorAll(".tree-picture").forEach(showRoot);
addEventListener("beforeprint", unfoldForPrint);
