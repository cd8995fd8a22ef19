"use strict";
const entries = JSON.parse(document.getElementById("data").textContent);
const [list, filter, detail] = ["list", "filter", "detail"].map((id) => document.getElementById(id));
const maxDiffLines = 3000;
let shown = [], current = -1, moveBatch = () => {};

// Children that are strings become text nodes, so users' text is never markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter(Boolean));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function instant(ms) {
  if (Math.abs(ms) >= 365 * 864e5) return new Date(ms).toISOString().replace("T", " ").replace(/(\.000)?Z/, "");
  let text = "", rest = Math.abs(ms);
  for (const [unit, size] of [["d", 864e5], ["h", 36e5], ["m", 6e4], ["s", 1e3], ["ms", 1]]) {
    if (rest >= size) text += Math.floor(rest / size) + unit;
    rest %= size;
  }
  return (ms < 0 ? "-" : "") + (text || "0s");
}

function ticks(low, high) {
  const steps = [1, 10, 100, 500, 1e3, 2e3, 5e3, 1e4, 3e4, 6e4, 12e4, 3e5, 6e5, 18e5, 36e5, 108e5, 216e5, 432e5];
  const step = steps.find((s) => (high - low) / s <= 7) ?? Math.ceil((high - low) / 6 / 864e5) * 864e5;
  const all = [];
  for (let at = Math.ceil(low / step) * step; at <= high; at += step) all.push(at);
  return all;
}

function chart(t, pick) {
  const width = 1000, left = 125, top = 10, bottom = 250, floor = 320;
  const event = t.time === "event", timers = t.timers ?? [];
  const line = (b) => (event ? b.watermark : b.clock);
  // A watermark that has not left the epoch would squeeze real dates into one line.
  const times = [...t.batches.flatMap((b) => [...(b.rows ?? []), ...(b.lateRows ?? []), ...(line(b) || !event ? [line(b)] : [])]), ...timers.map((m) => m.at)];
  const low = times.length ? Math.min(...times) : 0, high = Math.max(low + 1000, ...times), margin = (high - low) * 0.05;
  const slot = (width - left) / t.total, x = (position) => left + (position + 0.5) * slot;
  const y = (at) => bottom - (Math.max(0, at - low + margin) / (high - low + 2 * margin)) * (bottom - top);
  const span = (i) => ((t.batches[i + 1]?.x ?? t.total) - t.batches[i].x) * slot;
  const peak = Math.max(1, ...t.batches.map((b) => b.stateRows)), labelEvery = Math.ceil(t.batches.length / 16);
  const columns = t.batches.map((b, i) => {
    const column = svg("rect", { class: "column", x: x(b.x) - slot / 2, y: 0, width: span(i), height: floor + 20 }, svg("title", {}, b.heading));
    column.addEventListener("click", () => pick(i));
    return column;
  });
  const marks = svg("g", { class: "marks" },
    ticks(low, high).flatMap((at) => [
      svg("line", { class: "grid", x1: left, x2: width, y1: y(at), y2: y(at) }),
      svg("text", { x: left - 8, y: y(at) + 4, "text-anchor": "end" }, instant(at)),
    ]),
    t.time !== "none" && svg("polyline", { class: "mark", points: t.batches.map((b, i) => {
      const start = x(b.x) - slot / 2;
      return `${start},${y(line(b))} ${start + span(i)},${y(line(b))}`;
    }).join(" ") }),
    timers.flatMap((m) => [
      svg("line", { class: `timer ${m.end}`, x1: x(m.from), x2: m.end === "pending" ? width : x(m.to), y1: y(m.at), y2: y(m.at) }),
      m.end === "fired" && svg("path", { class: "timer", d: `M${x(m.to)} ${y(m.at) - 5}l5 5l-5 5l-5 -5z` }),
    ]),
    t.batches.flatMap((b, i) => {
      const late = new Set(b.lateRows), height = (b.stateRows / peak) * 50, bar = Math.min(span(i) * 0.7, 60);
      const spread = (n, all) => x(b.x) + (n - (all.length - 1) / 2) * Math.min(9, (slot * 0.6) / all.length);
      return [
        ...(b.rows ?? []).map((at, n, all) => !late.has(at) && svg("circle", { class: "row", cx: spread(n, all), cy: y(at), r: t.total > 40 ? 2 : 4 })),
        ...(b.lateRows ?? []).map((at, n, all) => svg("path", { class: "late", d: `M${spread(n, all) - 4} ${y(at) - 4}l8 8m0 -8l-8 8` })),
        svg("rect", { class: "size", x: x(b.x) - bar / 2, y: floor - height, width: bar, height }),
        i % labelEvery === 0 && svg("text", { x: x(b.x), y: floor + 14, "text-anchor": "middle" }, String(b.id)),
      ];
    }),
    svg("text", { x: left - 8, y: floor - 20, "text-anchor": "end" }, `state rows, up to ${peak}`),
    svg("text", { x: left - 8, y: floor + 14, "text-anchor": "end" }, "batch"));
  const label = `Rows by batch and ${event ? "event time" : "clock"}`;
  return { columns, node: svg("svg", { viewBox: `0 0 ${width} ${floor + 20}`, role: "img", "aria-label": label }, columns, marks) };
}

function part(title, lines) {
  const first = lines.first ?? [], more = lines.count - first.length;
  return lines.count > 0 && html("section", {},
    html("h3", {}, title + " ", html("small", {}, String(lines.count))),
    html("pre", { tabindex: 0 }, first.join("\n") + (more > 0 ? `\n… and ${more} more` : "")));
}

function timeline(t) {
  const slider = html("input", { type: "range", id: "batch", min: 0, max: t.batches.length - 1, value: 0, "aria-label": "Batch" });
  const picked = html("div", { id: "picked", "aria-live": "polite" }), { columns, node } = chart(t, pick);
  function pick(i) {
    slider.value = i;
    const b = t.batches[slider.value];
    slider.setAttribute("aria-valuetext", b.heading);
    columns.forEach((column, n) => column.classList.toggle("picked", t.batches[n] === b));
    const parts = [part("Input", b.in), part("Late", b.late), part("Output", b.out), part("State changes", b.changes)].filter(Boolean);
    picked.replaceChildren(
      html("h3", {}, `Step ${b.step}, ${b.heading.replaceAll("  ", ", ")}`),
      b.error ? html("pre", { class: "removed" }, b.error) : "",
      parts.length ? html("div", { class: "parts" }, parts) : html("p", { class: "hint" }, "No input, output or changes."));
  }
  slider.addEventListener("input", () => pick(slider.value));
  moveBatch = (by) => pick(Number(slider.value) + by);
  pick(0);
  const sampled = [
    t.batches.length < t.total && `${t.batches.length} of ${t.total} batches`,
    t.allTimers > (t.timers?.length ?? 0) && `the first ${t.timers.length} of ${t.allTimers} timers`,
    t.batches.some((b) => b.in.count > (b.rows?.length ?? 0)) && "a sample of the rows",
  ].filter(Boolean);
  const legend = [["row", "● row"], ["late", "✕ late row"], ["mark", t.time === "event" ? "━ watermark" : "━ clock"],
    ["timer", "─◆ timer, set to fired"], ["timer", "╌ deleted or pending"], ["size", "▮ state size"]];
  return [
    html("h3", {}, "Timeline ", sampled.length > 0 && html("small", {}, "shows " + sampled.join(", "))),
    html("div", { class: "legend" }, legend.map(([kind, text]) => html("span", { class: kind }, text))), node, slider, picked,
  ];
}

function diff(text) {
  const lines = text.trimEnd().split("\n"), more = lines.length - maxDiffLines;
  return [html("h3", {}, "Difference from the golden"), html("pre", { id: "diff", tabindex: 0 },
    lines.slice(0, maxDiffLines).map((line) => html("span", { class: { "+": "added", "-": "removed" }[line[0]] ?? "" }, line + "\n")),
    more > 0 && `… and ${more} more lines, which twsrun review shows`)];
}

function select(index) {
  const e = entries[index];
  if (!e) return;
  items[current]?.setAttribute("aria-selected", false);
  items[current = index].setAttribute("aria-selected", true);
  items[index].scrollIntoView({ block: "nearest" });
  list.setAttribute("aria-activedescendant", items[index].id);
  moveBatch = () => {};
  detail.replaceChildren(html("div", {},
    html("h2", { class: e.status }, e.name || e.file, " ", html("small", {}, `${e.status}, ${e.file}`)),
    e.report && html("pre", { id: "report", tabindex: 0 }, e.report),
    e.diff && diff(e.diff),
    e.timeline ? timeline(JSON.parse(e.timeline)) : html("p", { class: "hint" }, "No batch ran.")));
}

const items = entries.map((e, i) => {
  const item = html("li", { id: "s" + i, role: "option", "aria-selected": false, "aria-label": `${e.name || e.file}, ${e.status}` },
    html("span", { class: e.status }, e.name || e.file), html("small", {}, e.file));
  item.addEventListener("click", () => select(i));
  return item;
});

function applyFilter() {
  const words = filter.value.toLowerCase().split(" "), rank = (i) => (["failed", "invalid"].includes(entries[i].status) ? 0 : 1);
  shown = [...entries.keys()]
    .filter((i) => words.every((word) => `${entries[i].name} ${entries[i].file} ${entries[i].status}`.toLowerCase().includes(word)))
    .sort((a, b) => rank(a) - rank(b));
  list.replaceChildren();
  for (const i of shown) list.append(items[i]);
  if (!shown.includes(current)) select(shown[0]);
}

filter.addEventListener("input", applyFilter);
document.addEventListener("keydown", (event) => {
  const typing = event.target === filter, at = shown.indexOf(current);
  if (event.altKey || event.ctrlKey || event.metaKey || detail.contains(event.target) && event.key !== "/") return;
  const action = {
    ArrowDown: () => select(shown[at + 1]),
    ArrowUp: () => select(shown[at - 1]),
    ...(typing ? { Enter: () => list.focus() } : {
      Home: () => select(shown[0]),
      End: () => select(shown.at(-1)),
      ArrowRight: () => moveBatch(1),
      ArrowLeft: () => moveBatch(-1),
      "/": () => filter.focus(),
    }),
  }[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
});
applyFilter();
