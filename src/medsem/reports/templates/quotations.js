"use strict";

const PAGE = 50;
const CONTEXT = 110;
const dialog = document.querySelector("dialog");
const further = document.getElementById("further");
let loaded;

async function load() {
  const stored = document.getElementById("data").textContent;
  if (stored.startsWith("{")) return JSON.parse(stored);
  const binary = atob(stored);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// What a count's button stands for: a heading, the reviews that belong, and the marks that are their evidence.
function selection({ show, topic, drug }, topics) {
  [topic, drug] = [Number(topic), Number(drug)];
  const [topicName, drugName] = [topics[topic]?.[1], topics[drug]?.[1]];
  const ofTopic = (mark) => mark[0] === topic;
  const ofPair = (mark) => ofTopic(mark) && mark[1] === drug;
  const ofAnyPair = (mark) => ofTopic(mark) && mark[1] >= 0;
  const isReaction = (mark) => topics[mark[0]][0] === "reaction" && (Number.isNaN(drug) || mark[1] === drug);
  const isOwn = (review) => review.drugs.includes(drug);
  const isOther = (review) => review.drugs.length > 0 && !isOwn(review);
  const has = (test) => (review) => review.marks.some(test);
  const [heading, belongs, isEvidence = () => false] = {
    "all": ["All reviews", () => true],
    "no drug": ["No drug found", (review) => review.drugs.length === 0],
    "any reaction": [`${drugName ?? "All drugs"} with a reaction`, has(isReaction), isReaction],
    "topic": [topicName, has(ofTopic), ofTopic],
    "drug": [drugName, isOwn],
    "a": [`${drugName}: ${topicName}`, has(ofPair), ofPair],
    "b": [`${drugName} without ${topicName}`, (review) => isOwn(review) && !has(ofPair)(review)],
    "c": [`Other drugs: ${topicName}`, (review) => isOther(review) && has(ofAnyPair)(review), ofAnyPair],
    "d": [`Other drugs without ${topicName}`, (review) => isOther(review) && !has(ofAnyPair)(review)],
  }[show];
  const namesDrug = (mark) => topics[mark[0]][0].includes("drug");
  return { heading, belongs, isEvidence, namesDrug };
}

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text }, className && { className });
}

// Offsets count code points, so the text is taken apart by those and not by JavaScript's UTF-16 units.
function quotation(review, { isEvidence, namesDrug }, isWhole) {
  const characters = Array.from(review.text);
  const [evidence, drugs] = [isEvidence, namesDrug].map((test) => review.marks.filter(test).flatMap((mark) => mark[2]));
  const styles = characters.map(() => (isWhole ? "plain" : "hidden"));
  const isInWord = (at) => /[\p{L}\p{N}]/u.test(characters[at] ?? "");
  for (let [start, end] of evidence.length ? evidence : [drugs[0] ?? [0, CONTEXT]]) {
    [start, end] = [Math.max(start - CONTEXT, 0), end + CONTEXT];
    while (isInWord(start - 1)) start--;
    while (isInWord(end)) end++;
    styles.fill("plain", start, end);
  }
  for (const [start, end] of drugs) if (styles[start] !== "hidden") styles.fill("drug", start, end);
  for (const [start, end] of evidence) styles.fill("evidence", start, end);
  const block = element("blockquote", "");
  for (let start = 0, end = 0; start < characters.length; start = end) {
    while (styles[end] === styles[start]) end++;
    const text = characters.slice(start, end).join("");
    block.append({ hidden: " … ", plain: text }[styles[start]] ?? element("mark", text, styles[start]));
  }
  return [block, styles.includes("hidden")];
}

function listItem(review, selected, topics) {
  const [block, isCut] = quotation(review, selected, false);
  const facts = [
    review.drugs.map((drug) => topics[drug][1]).join(", "),
    `id ${review.id}`,
    `${review.source}, row ${review.row}`,
    review.date,
    review.rating !== null && `rating ${review.rating}`,
    ...Object.entries(review.columns).map(([column, cell]) => `${column}: ${cell}`),
  ];
  const caption = element("small", facts.filter(Boolean).join(" · "));
  if (isCut) {
    const whole = element("button", "whole review");
    whole.onclick = () => {
      block.replaceWith(quotation(review, selected, true)[0]);
      whole.previousSibling.remove();
      whole.remove();
    };
    caption.append(" · ", whole);
  }
  const item = element("li", "");
  item.append(block, caption);
  return item;
}

async function openQuotations(asked) {
  const { topics, reviews } = await (loaded ??= load());
  const selected = selection(asked, topics);
  const waiting = reviews.filter(selected.belongs);
  const list = dialog.querySelector("ol");
  const count = `${waiting.length.toLocaleString("en")} review${waiting.length === 1 ? "" : "s"}`;
  document.getElementById("asked").textContent = `${selected.heading} — ${count}`;
  further.onclick = () => {
    list.append(...waiting.splice(0, PAGE).map((review) => listItem(review, selected, topics)));
    further.hidden = waiting.length === 0;
  };
  list.replaceChildren();
  further.onclick();
  dialog.showModal();
  dialog.scrollTop = 0;
}

document.addEventListener("click", ({ target, clientX }) => {
  if (target === dialog && clientX < dialog.offsetLeft) dialog.close();
  else if (target.dataset.show) openQuotations(target.dataset);
  else if (target.matches(".more")) {
    const foot = target.closest("tfoot");
    foot.previousElementSibling.hidden = false;
    foot.remove();
  }
});
