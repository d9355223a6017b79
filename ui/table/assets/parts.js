// Small pieces of the page. Text only ever enters as text nodes, so no name or speech can become markup.
const DATA = JSON.parse(document.getElementById("data").textContent);
const SEAT_HUES = [205, 8, 135, 45, 275, 175, 325, 85, 27, 235];

const MEMORY = new Map(); // for when storage is switched off

/** What this tab has kept under `key`, after keeping `value` if one is given. */
function remembered(key, value) {
  if (value !== undefined) MEMORY.set(key, String(value));
  try {
    if (value !== undefined) sessionStorage.setItem(key, value);
    return sessionStorage.getItem(key);
  } catch {
    return MEMORY.get(key) ?? null;
  }
}

let language = remembered("language") ?? DATA.language;

/** A phrase in the page's language, with a {} filled in for each value. In English, "(s)" follows the count before it. */
function say(phrase, ...values) {
  const gaps = [...values];
  return phrase[LANGUAGES.indexOf(language)]
    .replace(/\{\}/g, (gap) => gaps.shift() ?? gap)
    .replace(/\b(\d+) ([a-z ]+?)\(s\)/g, (_, number, noun) => `${number} ${noun}${number === "1" ? "" : "s"}`);
}

/** el("button.big", {title: "…", onclick}, child, …). Children that are null or false are left out. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  node.classList.add(...classes.filter(Boolean));
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, ...children);
}

function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

/** Refills a node only when what it shows has changed, so that only new things are animated. */
function patch(node, shown, build) {
  const key = JSON.stringify([language, shown]);
  if (node.shownKey !== key) fill(node, build());
  node.shownKey = key;
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, ...children);
}

const art = (name) => svg("svg", { class: "art", "aria-hidden": "true" }, svg("use", { href: `#art-${name}` }));
const indexOf = (place) => Number(place.split("_")[1]);
const isSeat = (place) => place.startsWith("player_");
const range = (length) => Array.from({ length }, (_, index) => index);
const counted = (items) => [...new Set(items)].map((item) => [item, items.filter((other) => other === item).length]);

/** Width, case and the choice of kana do not tell two names apart. */
const spelling = (name) => name.normalize("NFKC").toLowerCase().replace(/[ぁ-ゖ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) + 0x60));

/** A name for each seat, no two alike in either language. A person keeps theirs, and a nickname gives way. */
function namesOf(seats, players) {
  const taken = new Set();
  const isFree = (name) => name.every((form) => !taken.has(spelling(form)));
  const take = (name) => {
    name.forEach((form) => taken.add(spelling(form)));
    return name;
  };
  const own = range(players).map((seat) => {
    const name = seats[seat]?.name;
    return name && take(LANGUAGES.map(() => (isFree([name]) ? name : `${name} (${seat})`)));
  });
  return own.map((name, seat) => name || take([SEAT_NAMES[seat], ...SPARE_NAMES].find(isFree)));
}

/** Draws one game's names and cards. `seats` has each seat's agent, and its name if it chose one. */
class Pieces {
  constructor(guide, seats = [], you = null) {
    Object.assign(this, { guide, seats, you });
    this.agents = range(guide.options.players).map((seat) => `player_${seat}`);
    this.names = namesOf(seats, this.agents.length);
    this.spares = range(guide.spares).map((spare) => `spare_${spare}`);
  }

  nameOf(place) {
    const index = indexOf(place);
    return isSeat(place) ? this.names[index][LANGUAGES.indexOf(language)] : say(WORDS.spare, index + 1);
  }

  hue(place) {
    return isSeat(place) ? SEAT_HUES[indexOf(place)] : null;
  }

  name(place) {
    return el(`bdi.name.${isSeat(place) ? "seated" : ""}.${place === this.you ? "own" : ""}`, { "--hue": this.hue(place) }, this.nameOf(place));
  }

  pawn(place) {
    return el("span.pawn", { "--hue": this.hue(place) }, art("pawn"));
  }

  /** One of the game's own sentences, with its seats named. Free speech never passes through here. */
  sentence(phrase) {
    return say(phrase).split(/((?:player|spare)_\d)/).map((part, index) => (index % 2 ? this.name(part) : part));
  }

  plain(phrase) {
    return say(phrase).replace(/(?:player|spare)_\d/g, (place) => this.nameOf(place));
  }

  cardName(id) {
    return say(this.guide.cards[id].name);
  }

  /** `size` is "mini" (art), "small" (art and name) or "full" (with what it does). No id is a card's back. */
  card(id, size, copies = 1) {
    if (!id) return el(`span.card.back.${size}`, { role: "img", "aria-label": say(WORDS.faceDown) }, art(this.guide.card_back));
    const card = this.guide.cards[id];
    const [name, text] = [say(card.name), say(card.text)];
    const values = ["attack", "defence"].filter((kind) => card[kind]);
    return el(
      `span.card.${size}.${card.tone}.${name.length > (language === "ja" ? 5 : 10) ? "long" : ""}`,
      { "data-card": id, title: size !== "full" && `${name}: ${text}`, role: size === "mini" && "img", "aria-label": size === "mini" && name },
      el("span.picture", art(card.art), el("span.values", values.map((kind) => el(`b.${kind}`, { title: say(WORDS[kind]) }, card[kind])))),
      size !== "mini" && el("b.title", name),
      size === "full" && el("span.text", text),
      copies > 1 && el("b.copies", `×${copies}`),
    );
  }

  /** A card beside an explanation, which is its own unless `text` is given. */
  explained(id, more, text = this.guide.cards[id].text) {
    const card = this.guide.cards[id];
    return el(".explained", this.card(id, "small"), el("", el("b", say(card.name)), el(`span.tag.${card.tone}`, say(card.tag)), el("p", say(text)), more));
  }

  label(line) {
    return line.label && line.label !== "truth" && el(`b.label.${line.label}`, say(WORDS[line.label]));
  }

  truth(line) {
    return line.truth && el("small.in-truth", el("b", say(WORDS.inTruth)), this.sentence(line.truth));
  }

  /** Who plays the seat, unless that is hidden. A replay gives agents' own names. */
  player(place) {
    const { agent, title, real_name: name, stand_in: standIn } = this.seats[indexOf(place)];
    const first = agent === "person" ? [say(WORDS.person), name].filter(Boolean).join(say([": ", "："])) : title && !DATA.replays ? say(title) : agent ?? "";
    return standIn ? say(WORDS.thenBot, first, standIn) : first;
  }

  speech(line) {
    return line.speech && el("q.speech", el("bdi", line.speech));
  }
}
