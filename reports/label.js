"use strict";

const sample = document.querySelector("main").dataset;
const cards = [...document.querySelectorAll("article")];
const byId = (id) => document.getElementById(id);
const storageKey = (card) => `tsuzuri ${sample.key} ${card.dataset.id}`;
const labels = new Map();
let current = 0;

function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    byId("no-storage").hidden = false;
  }
}

function restore() {
  withStorage((storage) => {
    labels.clear();
    for (const card of cards) {
      const stored = storage.getItem(storageKey(card));
      if (stored) labels.set(card, stored);
    }
  });
}

function show(position) {
  current = Math.max(0, Math.min(position, cards.length - 1));
  cards.forEach((card, index) => (card.hidden = index !== current));
  const label = labels.get(cards[current]);
  for (const button of document.querySelectorAll("[data-label]")) {
    button.setAttribute("aria-pressed", button.dataset.label === label);
  }
  byId("position").textContent = `Document ${current + 1} of ${cards.length}`;
  byId("tally").textContent = `${labels.size} labelled`;
  byId("finished").hidden = labels.size < cards.length;
  document.querySelector("progress").value = labels.size;
  scrollTo(0, 0);
}

function showFirstUnlabelled() {
  const first = cards.findIndex((card) => !labels.has(card));
  show(first < 0 ? cards.length - 1 : first);
}

function judge(label) {
  labels.set(cards[current], label);
  withStorage((storage) => storage.setItem(storageKey(cards[current]), label));
  if (current < cards.length - 1) show(current + 1);
  else showFirstUnlabelled();
}

function save() {
  const lines = cards.filter((card) => labels.has(card)).map((card) => {
    const row = {
      id: card.dataset.id,
      url: card.querySelector(".url").textContent,
      label: labels.get(card),
      stratum: Number(card.dataset.stratum),
      stratum_size: Number(card.dataset.size),
      sample: sample.method,
    };
    return JSON.stringify(row) + "\n";
  });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(lines, { type: "application/jsonl" }));
  link.download = "labels.jsonl";
  link.click();
}

function forget() {
  if (!confirm(`Forget these ${labels.size} labels? A file that you have saved stays.`)) return;
  withStorage((storage) => cards.forEach((card) => storage.removeItem(storageKey(card))));
  labels.clear();
  show(0);
}

const keys = {
  g: () => judge("good"),
  p: () => judge("poor"),
  u: () => judge("unsure"),
  1: () => judge("good"),
  2: () => judge("poor"),
  3: () => judge("unsure"),
  arrowleft: () => show(current - 1),
  arrowright: () => show(current + 1),
  s: save,
};

addEventListener("keydown", (event) => {
  // While a Japanese input method is on, only the key's place is told.
  const key = event.key === "Process" ? event.code.replace(/^(Key|Digit)/, "") : event.key;
  const action = keys[key.toLowerCase()];
  if (action && !event.repeat && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    action();
  }
});

function onClick(button, action) {
  button.addEventListener("click", (event) => {
    if (event.detail) button.blur(); // Or the space bar, pressed to scroll, would click it again.
    action();
  });
}

for (const button of document.querySelectorAll("[data-label]")) onClick(button, () => judge(button.dataset.label));
onClick(byId("back"), keys.arrowleft);
onClick(byId("next"), keys.arrowright);
onClick(byId("save"), save);
onClick(byId("clear"), forget);
// The same page in another tab.
addEventListener("storage", () => {
  restore();
  show(current);
});

restore();
showFirstUnlabelled();
