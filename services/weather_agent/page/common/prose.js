// Lays out the Markdown that models write. It only ever makes text: a link, image or tag stays as it was typed.

import { h, unitsKept } from "./dom.js";

const ITEM = /^(\s*)(?:[-*•]|(\d{1,3})[.)])\s+(.*)$/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;
const FENCE = /^\s*```/;
const INLINE = /(`[^`]+`|\*\*[^*]+\*\*|(?<![\w*])\*[^*\s][^*]*\*(?![\w*]))/;

export function prose(text) {
  const [lines, blocks] = [unitsKept(text).split("\n"), []];
  while (lines.length) blocks.push(nextBlock(lines));
  return blocks;
}

/** Takes the lines that it uses off the front of `lines`. */
function nextBlock(lines) {
  if (FENCE.test(lines[0])) return code(lines);
  if (lines[0].includes("|") && TABLE_RULE.test(lines[1] ?? "")) return table(lines);
  if (ITEM.test(lines[0])) return list(lines);
  const line = lines.shift();
  const [, heading] = /^#{1,6}\s+(.*)$/.exec(line) ?? [];
  return line.trim() && h("p", { dir: "auto" }, heading ? h("strong", inline(heading)) : inline(line));
}

function takeWhile(lines, test) {
  const end = lines.findIndex((line) => !test(line));
  return lines.splice(0, end < 0 ? lines.length : end);
}

function code(lines) {
  lines.shift();
  const inside = takeWhile(lines, (line) => !FENCE.test(line));
  lines.shift();
  return h("pre", inside.join("\n"));
}

function list(lines) {
  const [, indent, number] = ITEM.exec(lines[0]);
  const element = h(number ? "ol" : "ul", { start: number });
  for (let item; (item = ITEM.exec(lines[0] ?? "")) && item[1].length >= indent.length;) {
    if (item[1].length > indent.length) element.lastChild.append(list(lines));
    else if (Boolean(item[2]) !== Boolean(number)) break;
    else element.append(h("li", { dir: "auto" }, inline(ITEM.exec(lines.shift())[3])));
  }
  return element;
}

function table(lines) {
  const cells = (line) =>
    line
      .trim()
      .replace(/^\||\|$/g, "")
      .split("|");
  const row = (tag) => (line) =>
    h(
      "tr",
      cells(line).map((cell) => h(tag, { dir: "auto" }, inline(cell.trim()))),
    );
  const [head, , ...body] = takeWhile(lines, (line) => line.includes("|"));
  return h(
    "div.grid",
    { tabindex: 0 },
    h("table", h("thead", row("th")(head)), h("tbody", body.map(row("td")))),
  );
}

export function inline(text) {
  return text.split(INLINE).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part.startsWith("`")) return h("code", part.slice(1, -1));
    return part.startsWith("**") ? h("strong", part.slice(2, -2)) : h("em", part.slice(1, -1));
  });
}
