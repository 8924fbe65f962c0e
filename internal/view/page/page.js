// Filters the conversation by agent, and goes to a moment of it. The page can be
// read without this script.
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
const bar = all(".bar")[0];
const rows = all("#agents tbody tr");
const buttons = all("#agents button");
const parts = all(".part");

/** Selects the events that the filter lets through. */
const SHOWN = "article:not([hidden], .only-answer) > [data-at], .only-answer > :last-child";

/**
 * Hides a part or a turn unless the chosen agent speaks or is spoken to in it.
 * @param {HTMLElement} element
 */
function applyFilter(element) {
  const agents = element.dataset.agents?.split(" ") ?? [];
  element.hidden = filter.value !== "" && !agents.includes(filter.value);
  if (element.classList.contains("answers")) {
    element.classList.toggle("only-answer", filter.value !== agents[0] && filter.value === agents[1]);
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
}

/** Counts the calls of holdAt, so that a later one ends an earlier one. */
let holds = 0;

/**
 * Scrolls an element to a height in the window. It does so for a few frames, since the
 * parts around the element change size as the browser first lays them out.
 * @param {Element} element
 * @param {number} top
 */
function holdAt(element, top) {
  const hold = ++holds;
  let lastOffset = -Infinity;
  /** @param {number} frames */
  function scroll(frames) {
    if (hold !== holds || frames === 0) {
      return;
    }
    // Only a change of layout moves the element on the page. Other scrolling is the reader's.
    const offset = element.getBoundingClientRect().top + scrollY;
    if (Math.abs(offset - lastOffset) >= 1) {
      scrollTo(scrollX, offset - top);
    }
    lastOffset = offset;
    requestAnimationFrame(() => scroll(frames - 1));
  }
  scroll(8);
}

/**
 * The event that the reader is at: the marked one if it is in the window, or else the
 * first that is. There is none until the reader has scrolled into the conversation.
 * @returns {HTMLElement | undefined}
 */
function readersPlace() {
  const top = bar.getBoundingClientRect().bottom;
  /** @param {HTMLElement} element */
  const isInWindow = (element) => {
    const box = element.getBoundingClientRect();
    return box.bottom > top && box.top < innerHeight;
  };
  const events = parts.filter(isInWindow).flatMap((part) => all(SHOWN, part)).filter(isInWindow);
  const marked = events.find((event) => event.classList.contains("landed"));
  return marked ?? (conversation.getBoundingClientRect().top < 0 ? events[0] : undefined);
}

/**
 * Chooses an agent and goes to its first turn, or goes back to everyone and keeps the reader's place.
 * @param {string} agent
 */
function show(agent) {
  const place = agent === "" ? readersPlace() : undefined;
  const top = place?.getBoundingClientRect().top ?? 0;
  holds++;
  choose(agent);
  if (place) {
    holdAt(place, top);
  } else if (conversation.getBoundingClientRect().top < 0) {
    conversation.scrollIntoView();
  }
}

/**
 * Goes to the event that is nearest to a point of the timeline, and marks it. Times
 * can be out of order, so all the shown events are compared.
 * @param {number} position in percent
 */
function goTo(position) {
  /** @type {HTMLElement | undefined} */
  let nearest;
  let least = Infinity;
  for (const event of all(SHOWN)) {
    const distance = Math.min(...(event.dataset.at ?? "").split(" ").map((at) => Math.abs(Number(at) - position)));
    // A turn's first event is as near as its header.
    if (distance < least || (distance === least && nearest === event.previousElementSibling && nearest?.localName === "header")) {
      [nearest, least] = [event, distance];
    }
  }
  if (nearest) {
    all(".landed").forEach((event) => event.classList.remove("landed"));
    nearest.classList.add("landed");
    nearest.tabIndex = -1;
    nearest.focus({ preventScroll: true });
    holdAt(nearest, innerHeight / 3);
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
  const header = target.closest("article > header");
  const chosen = agent === filter.value ? "" : agent;
  if (lane) {
    choose(agent);
    goTo((100 * (event.clientX - lane.left)) / lane.width);
  } else if (header) {
    const top = header.getBoundingClientRect().top;
    choose(chosen);
    holdAt(header, top);
  } else {
    show(chosen);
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
    show("");
  }
}

document.documentElement.classList.add("has-script");
setTabStop(0);
document.addEventListener("click", onClick);
document.addEventListener("keydown", onKey);
filter.addEventListener("change", () => show(filter.value));
clear.addEventListener("click", () => {
  show("");
  filter.focus({ preventScroll: true });
});
