// Filters the conversation by agent, and unpacks its deferred parts. The page can
// be read without this script.
"use strict";

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {HTMLElement[]}
 */
function all(selector, within = document) {
  return [.../** @type {NodeListOf<HTMLElement>} */ (within.querySelectorAll(selector))];
}

const filter = /** @type {HTMLSelectElement} */ (all("#filter")[0]);
const [clear, conversation, about] = [all("#clear")[0], all("#conversation")[0], all("#about")[0]];
const rows = all("#agents tbody tr");
const buttons = all("#agents button");
const parts = all(".part");

/**
 * Hides a part or a turn unless the chosen agent is in it.
 * @param {HTMLElement} element
 */
function applyFilter(element) {
  element.hidden = filter.value !== "" && !element.dataset.agents?.split(" ").includes(filter.value);
}

/**
 * Makes a deferred part's elements. Its text is HTML that agenthue wrote and escaped.
 * @param {Element} part
 */
function unpack(part) {
  if (part.firstElementChild?.localName === "noscript") {
    part.innerHTML = part.firstElementChild.textContent ?? "";
    all("article", part).forEach(applyFilter);
  }
}

/**
 * Makes one of the table's buttons its only stop for the Tab key.
 * @param {number} index
 */
function setTabStop(index) {
  buttons.forEach((button, i) => { button.tabIndex = i === index ? 0 : -1; });
}

/** @param {string} agent an agent's key, or "" for everyone */
function choose(agent) {
  filter.value = agent;
  clear.hidden = agent === "";
  rows.forEach((row, i) => {
    const isChosen = row.classList.toggle("chosen", row.dataset.agent === agent);
    buttons[i].setAttribute("aria-pressed", String(isChosen));
  });
  const facts = document.getElementById(`about-${agent}`);
  about.replaceChildren(facts instanceof HTMLTemplateElement ? facts.content.cloneNode(true) : "");
  all(".part, article").forEach(applyFilter);
  if (conversation.getBoundingClientRect().top < 0) {
    conversation.scrollIntoView();
  }
}

/**
 * Goes to the turn that was under way at a point of the timeline.
 * @param {number} position in percent
 */
function goTo(position) {
  const shown = parts.filter((part) => !part.hidden);
  const next = shown.findIndex((part) => Number(part.dataset.end) >= position);
  const near = next < 0 ? shown.slice(-1) : shown.slice(Math.max(next - 1, 0), next + 1);
  near.forEach(unpack);
  const turns = near.flatMap((part) => all("article:not([hidden])", part));
  const turn = turns.filter((t) => Number(t.dataset.at) <= position).pop() ?? turns[0];
  if (turn) {
    turn.tabIndex = -1;
    turn.scrollIntoView();
    turn.focus({ preventScroll: true });
  }
}

/** @param {MouseEvent} event */
function onClick(event) {
  const target = /** @type {Element} */ (event.target);
  const agent = target.closest("[data-agent]")?.getAttribute("data-agent");
  if (!agent || agent === "other") {
    return;
  }
  const lane = target.closest(".lane")?.firstElementChild?.getBoundingClientRect();
  const turn = target.closest("article");
  const top = turn?.getBoundingClientRect().top ?? 0;
  choose(agent === filter.value && !lane ? "" : agent);
  if (lane) {
    goTo((100 * (event.clientX - lane.left)) / lane.width);
  } else if (turn) {
    scrollBy(0, turn.getBoundingClientRect().top - top); // what was clicked stays where it is
  }
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const at = buttons.indexOf(/** @type {HTMLElement} */ (event.target));
  const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: buttons.length - 1 }[event.key];
  if (at >= 0 && to !== undefined && buttons[to]) {
    event.preventDefault();
    setTabStop(to);
    buttons[to].focus();
  } else if (event.key === "Escape" && filter.value !== "") {
    choose("");
  } else if (event.key === "f" && (event.ctrlKey || event.metaKey)) {
    unpackShown(); // for the browser's search
  }
}

function unpackShown() {
  parts.filter((part) => !part.hidden).forEach(unpack);
}

const nearWindow = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => unpack(entry.target)),
  { rootMargin: "200% 0px" },
);
parts.forEach((part) => nearWindow.observe(part));
document.documentElement.classList.add("has-script");
setTabStop(0);
document.addEventListener("click", onClick);
document.addEventListener("keydown", onKey);
addEventListener("beforeprint", unpackShown);
filter.addEventListener("change", () => choose(filter.value));
clear.addEventListener("click", () => {
  choose("");
  filter.focus({ preventScroll: true });
});
