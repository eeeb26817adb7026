// Draws the report from its blocks of JSON. Text reaches the page only as text nodes.
"use strict";

const GLYPHS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
const LINES = { best: "Better", refutation: "Best reply" };
const OPENINGS_SHOWN = 12;

const byId = (id) => document.getElementById(id);
const read = (block) => JSON.parse(block.textContent);
const blocks = [...document.querySelectorAll("script.game")];
const habits = read(document.querySelector("script.habits"));

// `at` counts the game's moves made. In a side line of that move, `step` counts the line's moves made.
const view = { number: 0, game: null, at: 0, line: null, step: 0, flipped: false };

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") node.onclick = value;
    else if (value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS(byId("men").namespaceURI, tag), attributes, children);
const put = (id, ...children) => {
  byId(id).replaceChildren();
  fill(byId(id), {}, children);
};
const muted = (text) => html("span", { class: "muted" }, text);

const isBlack = (move) => move.ply % 2 === 1;
const moveNumber = (move) => Math.floor(move.ply / 2) + 1;
const numbered = (move) => `${moveNumber(move)}${isBlack(move) ? "…" : ". "}${move.san}`;
const glyph = (move) => GLYPHS[move.verdict] ?? "";
const percent = (accuracy) => (accuracy === null ? "–" : `${Math.round(accuracy)}%`);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const pairing = (game) => `${game.white.name} – ${game.black.name}`;
const resultText = (game) => (game.result === "1/2-1/2" ? "½-½" : game.result);
const current = () => view.game.moves[view.at - 1];

function clockText(seconds) {
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  return parts.slice(parts[0] ? 0 : 1).map((part, at) => String(part).padStart(at ? 2 : 1, "0")).join(":");
}

// The board

function corner(square) {
  const shown = square ^ (view.flipped ? 7 : 56);
  return { x: 100 * (shown % 8), y: 100 * (shown >> 3) };
}

const tint = (square, kind) => svg("rect", { ...corner(square), width: 100, height: 100, class: kind });

function arrow(move, kind) {
  const from = corner(move.from), to = corner(move.to);
  const neck = Math.hypot(to.x - from.x, to.y - from.y) - 48;
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return svg("path", {
    class: `arrow ${kind}`,
    d: `M20-8H${neck}v-16l42 24l-42 24v-16H20z`,
    transform: `translate(${from.x + 50} ${from.y + 50}) rotate(${angle})`,
  });
}

function badge(move) {
  const { x, y } = corner(move.to), cx = Math.min(x + 90, 776), cy = Math.max(y + 12, 24);
  return [svg("circle", { cx, cy, r: 22, class: move.verdict }), svg("text", { x: cx, y: cy + 9 }, glyph(move))];
}

function drawBoard() {
  const move = current(), line = view.line && move[view.line];
  const shown = line ? line[view.step - 1] : move ?? view.game.start;
  const cells = [...shown.board.replace(/\d/g, (count) => ".".repeat(count)).replaceAll("/", "")];
  const coming = line ? { [view.line]: line[view.step] } : { best: move?.best?.[0], refutation: move?.refutation?.[0] };
  put(
    "men",
    "from" in shown && [tint(shown.from, "trail"), tint(shown.to, "trail")],
    "check" in shown && tint(shown.check, "check"),
    cells.map((man, at) => man !== "." && svg("use", { href: `#man-${man}`, ...corner(at ^ 56) })),
    Object.entries(coming).map(([kind, next]) => next && arrow(next, kind)),
    shown.verdict && badge(shown),
  );
  byId("board").setAttribute("aria-label", `${shown.san ? `After ${numbered(shown)}` : "The start"}: ${shown.board}`);
  byId("from-white").hidden = view.flipped;
  byId("from-black").hidden = !view.flipped;
  const scored = view.line === "best" ? view.game.moves[view.at - 2] : move;
  byId("bar").classList.toggle("flipped", view.flipped);
  byId("bar-white").style.height = `${100 * (scored ?? view.game.start).share}%`;
  for (const black of [false, true]) {
    const clock = view.game.moves.slice(0, view.at).findLast((made) => isBlack(made) === black)?.clock;
    const name = html("b", {}, view.game[black ? "black" : "white"].name);
    put(black === view.flipped ? "lower" : "upper", name, clock !== undefined && html("span", {}, clockText(clock)));
  }
}

// The graph

const GRAPH_MARGIN = 7;

function drawGraph() {
  const { width, height } = byId("graph").getBoundingClientRect(), points = [view.game.start, ...view.game.moves];
  const x = (at) => GRAPH_MARGIN + ((width - 2 * GRAPH_MARGIN) * at) / Math.max(points.length - 1, 1);
  const y = (point) => height / 2 + (height - GRAPH_MARGIN) * (0.5 - point.share);
  const outline = points.map((point, at) => `L${x(at)} ${y(point)}`).join("");
  put(
    "graph",
    svg("path", { d: `M0 ${height}V${y(points[0])}${outline}H${width}V${height}z` }),
    svg("line", { x1: 0, x2: width, y1: height / 2, y2: height / 2 }),
    svg("line", { class: "cursor", x1: x(view.at), x2: x(view.at), y1: 0, y2: height }),
    points.map((point, at) => point.verdict && svg("circle", { class: point.verdict, cx: x(at), cy: y(point), r: 4.5 })),
  );
}

function pickFromGraph(event) {
  const { left, width } = byId("graph").getBoundingClientRect();
  go(Math.round(((event.clientX - left - GRAPH_MARGIN) / (width - 2 * GRAPH_MARGIN)) * view.game.moves.length));
}

// The words

function sideLine(kind) {
  const buttons = current()[kind].map((move, index) => {
    const chosen = view.line === kind && view.step === index + 1;
    const attributes = { "aria-current": chosen, onclick: () => go(view.at, kind, index + 1) };
    return html("button", attributes, index && isBlack(move) ? move.san : numbered(move));
  });
  return buttons.length > 0 && html("p", { class: "line", id: kind }, html("b", { class: kind }, LINES[kind]), buttons);
}

function drawNote() {
  const move = current();
  if (!move) {
    const help = "Step with the arrow keys, or by a tap on either half of the board, on the graph or on a move.";
    const arrows = "At a bad move, the green arrow is the better one and the red arrow is the reply.";
    return put("note", html("h3", {}, "The start"), html("p", {}, help), html("p", {}, arrows));
  }
  const word = move.verdict ?? (move.known ? "known opening move" : move.top ? "best move" : "");
  const heading = `${numbered(move)}${glyph(move)} ${word && `· ${word[0].toUpperCase()}${word.slice(1)}`}`;
  put(
    "note",
    html("h3", {}, html("span", { class: move.verdict ?? false }, heading), muted(move.swing ?? move.score)),
    move.why && html("p", {}, move.why),
    move.verdict && Object.keys(LINES).map(sideLine),
    move.note && html("p", { class: "own" }, move.note),
  );
}

function drawMoves() {
  const cells = view.game.moves.flatMap((move, index, moves) => {
    const beginsRow = !isBlack(move) || !index || moves[index - 1].verdict;
    const name = html("span", { class: move.verdict ?? false }, move.san + glyph(move));
    const advice = move.verdict && `${move.why ?? ""} ${move.best[0].san} was best.`;
    return [
      beginsRow && html("span", { class: "number muted" }, moveNumber(move)),
      html("button", { class: isBlack(move) && "by-black", onclick: () => go(index + 1) }, name, muted(move.score)),
      advice && html("p", { class: move.verdict }, html("span", {}, advice)),
    ];
  });
  put("moves", cells);
}

function markMove() {
  const list = byId("moves"), button = list.querySelectorAll("button")[view.at - 1];
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  button?.setAttribute("aria-current", true);
  const top = button?.offsetTop ?? 0;
  if (top < list.scrollTop || top > list.scrollTop + list.clientHeight - 70) list.scrollTop = top - list.clientHeight / 3;
}

const row = (tag, cells) => html("tr", {}, cells.map((cell) => html(tag, {}, cell)));
const tableParts = (heading, rows) => [
  html("thead", {}, row("th", heading)),
  html("tbody", {}, rows.map((cells) => row("td", cells))),
];

function drawFacts() {
  const game = view.game;
  put("title", `${pairing(game)}, ${resultText(game)}`);
  put("details", [game.opening, ...game.details].filter(Boolean).join(" · "));
  const marks = Object.entries(GLYPHS).map(([kind, mark]) => html("b", { class: kind, title: kind }, mark));
  const figures = ["white", "black"].map((color) => {
    const side = game[color], accuracy = html("b", {}, percent(side.accuracy));
    return [side.name, accuracy, side.average_loss ?? "–", side.inaccuracies, side.mistakes, side.blunders];
  });
  put("figures", tableParts(["", "Accuracy", "Average loss", ...marks], figures));
}

// Moving about

function go(at, line = null, step = 0) {
  Object.assign(view, { at: Math.max(0, Math.min(at, view.game.moves.length)), line, step });
  byId("next-error").disabled = !view.game.moves.some((move) => move.verdict);
  drawBoard();
  drawGraph();
  drawNote();
  markMove();
  history.replaceState(null, "", `#game-${view.number}-${view.at}`);
}

function stepBy(change) {
  if (!view.line) go(view.at + change);
  else if (view.step + change < 1) go(view.at);
  else go(view.at, view.line, Math.min(view.step + change, current()[view.line].length));
}

function goToError(forwards) {
  const errors = view.game.moves.flatMap((move, index) => (move.verdict ? [index + 1] : []));
  const next = forwards ? errors.find((at) => at > view.at) : errors.findLast((at) => at < view.at);
  go(next ?? errors.at(forwards ? 0 : -1) ?? view.at);
}

const actions = {
  first: () => go(0),
  back: () => stepBy(-1),
  forward: () => stepBy(1),
  last: () => go(Infinity),
  "next-error": () => goToError(true),
  flip() {
    view.flipped = !view.flipped;
    drawBoard();
  },
};
const enter = (line) => current()?.[line]?.length && go(view.at, line, 1);
const keys = {
  Home: actions.first, ArrowLeft: actions.back, ArrowRight: actions.forward, End: actions.last,
  f: actions.flip, n: actions["next-error"], p: () => goToError(false),
  b: () => enter("best"), r: () => enter("refutation"), Escape: () => go(view.at),
};

function route() {
  const [, number, at] = /^#game-(\d+)(?:-(\d+))?$/.exec(location.hash) ?? [];
  const isOverview = !blocks.length || (!number && !byId("tabs").hidden && (habits || location.hash));
  byId("overview").hidden = !isOverview;
  byId("game").hidden = Boolean(isOverview);
  byId("choice").hidden = Boolean(isOverview) || blocks.length < 2;
  byId(isOverview ? "to-overview" : "to-game").setAttribute("aria-current", "page");
  byId(isOverview ? "to-game" : "to-overview").removeAttribute("aria-current");
  window.scrollTo(0, 0);
  if (isOverview) return;
  view.number = Math.max(1, Math.min(Number(number ?? 1), blocks.length));
  view.game = read(blocks[view.number - 1]);
  view.flipped = view.game.flipped;
  byId("choice").value = view.number;
  byId("to-game").href = `#game-${view.number}`;
  drawFacts();
  drawMoves();
  go(Number(at ?? 0));
}

// The overview

function meters(title, heading, rows) {
  const most = Math.max(...rows.map(([, size]) => size), 1e-9);
  const cells = rows.map(([label, size, ...figures]) => {
    const kind = size === most && rows.length > 1 ? "meter worst" : "meter";
    return [[label, html("div", { class: kind, style: `width: ${(100 * size) / most}%` })], ...figures];
  });
  return html("section", { class: "card" }, html("h3", {}, title), html("table", {}, tableParts(heading, cells)));
}

function drawHabits() {
  const { name, accuracy, overall, results, tables, reasons } = habits, games = Math.max(overall.games, 1);
  put("overview-title", `Where ${name} loses points`);
  put("overview-lead", "A move that turns an even game into a lost one loses half a point. Errors are mistakes and blunders.");
  const tiles = [
    [counted(overall.games, "game"), ["won", "drawn", "lost"].map((how) => `${results[how] ?? 0} ${how}`).join(", ")],
    [percent(accuracy), "accuracy"],
    [(overall.lost / games).toFixed(2), "points lost a game"],
    [(overall.errors / games).toFixed(1), "errors a game"],
  ];
  put("tiles", tiles.map(([figure, label]) => html("div", { class: "card" }, html("b", {}, figure), muted(label))));
  const cards = Object.entries(tables).map(([topic, tallies]) => {
    const unit = topic === "opening" ? "games" : "moves";
    const rows = tallies.slice(0, OPENINGS_SHOWN).map((tally) =>
      [tally.label, tally.rate, tally[unit], tally.errors, tally.lost.toFixed(1), html("b", {}, tally.rate.toFixed(1))]);
    const title = tallies.length > rows.length ? `By ${topic}: the ${rows.length} costliest` : `By ${topic}`;
    return meters(title, ["", unit === "games" ? "Games" : "Moves", "Errors", "Points lost", "In 100 moves"], rows);
  });
  const why = reasons.map(([label, count]) => [label, count, count]);
  put("tables", cards, why.length > 0 && meters("By reason", ["", "Times"], why));
}

function listGames() {
  blocks.forEach((block, index) => {
    const game = read(block), about = [game.opening, ...game.details].filter(Boolean).join(" · ");
    const accuracies = `${percent(game.white.accuracy)} – ${percent(game.black.accuracy)}`;
    const link = html(
      "a", { href: `#game-${index + 1}` },
      html("span", {}, `${index + 1}. ${pairing(game)}`, muted(about)),
      html("span", {}, html("b", {}, resultText(game)), muted(accuracies)),
    );
    byId("games").append(html("li", {}, link));
    byId("choice").append(html("option", { value: index + 1 }, `${index + 1}. ${pairing(game)}, ${resultText(game)}`));
  });
}

for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
byId("choice").onchange = (event) => {
  location.hash = `#game-${event.target.value}`;
  event.target.blur();
};
byId("board").onclick = (event) => {
  const { left, width } = byId("board").getBoundingClientRect();
  stepBy(event.clientX < left + width / 2 ? -1 : 1);
};
byId("graph").onclick = pickFromGraph;
byId("graph").onpointermove = (event) => event.buttons && pickFromGraph(event);
document.onkeydown = (event) => {
  const action = keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  if (!action || byId("game").hidden || event.target === byId("choice")) return;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
};
window.onhashchange = route;
window.onresize = () => byId("game").hidden || drawGraph();

listGames();
if (habits) drawHabits();
else {
  put("overview-title", counted(blocks.length, "game"));
  put("overview-lead", "Run the review with --player NAME to see where one player loses points.");
}
byId("tabs").hidden = !habits && blocks.length < 2;
route();
