// A document with its entities and mentions, built from a view (view.py). Nothing here touches the page.

const UNSURE_BELOW = 0.7;
const NAME_LENGTH = 60;
const KEY = 0,
  RESPONSE = 1; // the sides of a comparison; any other document has only the first

const inTextOrder = (a, b) => a.start - b.start || b.end - a.end || a.side - b.side;

function shortened(text) {
  const characters = [
    ...text
      .slice(0, 4 * NAME_LENGTH)
      .replace(/\s+/g, " ")
      .trim(),
  ];
  return characters.slice(0, NAME_LENGTH).join("") + (characters.length > NAME_LENGTH ? "…" : "");
}

/** Python counts code points, and JavaScript UTF-16 units: an emoji is one there, and two here. */
class Offsets {
  constructor(text) {
    this.pairs = [...text.matchAll(/[\u{10000}-\u{10FFFF}]/gu)].map(found => found.index);
  }

  read([start, end]) {
    const unit = point => point + countBefore(this.pairs, (at, earlier) => at - earlier >= point);
    return {start: unit(start), end: unit(end)};
  }

  written({start, end}) {
    return [start, end].map(unit => unit - countBefore(this.pairs, at => at >= unit));
  }
}

class Entity {
  constructor(index, givenName = "") {
    Object.assign(this, {number: index + 1, givenName, name: givenName, mentions: []});
    this.hue = Math.round(250 + index * 137.508) % 360; // the golden angle keeps neighbours apart
  }

  on(side) {
    return this.mentions.filter(mention => mention.side === side);
  }
}

class Mention {
  constructor(doc, {start, end}, entity = null, mark = {}, side = KEY) {
    Object.assign(this, {doc, start, end, entity, mark, side});
    this.parts = []; // its split antecedents
    this.errors = [];
    this.elements = []; // several if it crosses another mention
    this.present = true;
    this.checked = false; // the reader has confirmed or corrected it
  }

  get words() {
    return this.doc.words(this);
  }

  /** The model's, as long as no correction has parted the two. */
  get antecedent() {
    const found = this.mark.antecedent && this.doc.at(this.mark.antecedent);
    return found && this.doc.corrected && found.entity !== this.entity ? null : found;
  }

  /** That the model did right by it; undefined where there is nothing to doubt. */
  get certainty() {
    if (this.checked || !this.present) return undefined;
    if (this.entity || this.parts.length) return this.mark.confidence;
    return this.unlinked ? 1 - (this.mark.runners_up?.[0]?.probability ?? 0) : undefined;
  }

  get unsure() {
    return Boolean(this.entity) && this.certainty < UNSURE_BELOW;
  }
}

class Doc {
  constructor(view) {
    this.view = view;
    this.text = view.text;
    this.offsets = new Offsets(view.text);
    this.compares = Boolean(view.response);
    this.corrected = false;
    this.entities = view.entities.map((name, index) => new Entity(index, name));
    this.known = []; // every mention, removed ones too
    this.bySpan = new Map();
    for (const mark of view.marks) this.addMark(mark, KEY);
    for (const mark of view.response ?? []) this.addMark(mark, RESPONSE);
    for (const mark of view.unlinked ?? []) this.addMark(mark, KEY).unlinked = true;
    for (const {anaphor, antecedents} of view.split_antecedents ?? []) {
      const mentionAt = span => this.mentionAt(this.offsets.read(span));
      mentionAt(anaphor).parts = antecedents.map(mentionAt);
    }
    for (const error of view.errors ?? []) {
      if (error.in_key) this.at(error.in_key, KEY).errors.push(error);
      if (error.in_response) this.at(error.in_response, RESPONSE).errors.push(error);
    }
    this.edits = (view.rewrite?.edits ?? []).map(([start, end, replacement]) => ({
      ...this.offsets.read([start, end]),
      replacement,
    }));
    this.regroup();
  }

  addMark(mark, side) {
    return this.add(
      new Mention(this, this.offsets.read([mark.start, mark.end]), this.entities[mark.entity], mark, side),
    );
  }

  add(mention) {
    this.known.push(mention);
    this.bySpan.set(`${mention.side}:${mention.start}:${mention.end}`, mention);
    return mention;
  }

  find({start, end}, side = KEY) {
    return this.bySpan.get(`${side}:${start}:${end}`);
  }

  mentionAt(stretch) {
    return this.find(stretch) ?? this.add(new Mention(this, stretch));
  }

  /** The mention at a span of the view, or the bare stretch of text if none is there. */
  at(span, side = KEY) {
    const stretch = this.offsets.read(span),
      found = this.find(stretch, side);
    return found?.present ? found : {...stretch, side};
  }

  words({start, end}) {
    return shortened(this.text.slice(start, end));
  }

  newEntity() {
    this.entities.push(new Entity(this.entities.length));
    return this.entities.at(-1);
  }

  regroup() {
    this.mentions = this.known.filter(mention => mention.present).sort(inTextOrder);
    for (const entity of this.entities) entity.mentions = [];
    for (const mention of this.mentions) mention.entity?.mentions.push(mention);
    this.named = this.entities.filter(entity => entity.mentions.length);
    this.rename();
  }

  /** An entity keeps its name until the last mention that bore it has left. */
  rename() {
    const bears = (mention, entity) => mention.words.toLowerCase().includes(entity.givenName.toLowerCase());
    const deserted = new Set();
    for (const mention of this.known) {
      const origin = this.entities[mention.mark.entity];
      const hasLeft = origin && (!mention.present || mention.entity !== origin);
      if (hasLeft && bears(mention, origin)) deserted.add(origin);
    }
    for (const entity of this.named) {
      const lostName = deserted.has(entity) && !entity.mentions.some(mention => bears(mention, entity));
      entity.name = entity.givenName && !lostName ? entity.givenName : entity.mentions[0].words;
    }
  }
}

/** The page's documents. Each is built when it is first needed, so a corpus opens as fast as one text. */
class Corpus {
  constructor(views, report = null) {
    Object.assign(this, {views, report, built: []});
    const taken = new Set();
    this.anchors = views.map((view, index) => {
      const anchor = view.title && !taken.has(view.title) ? view.title : `${view.title || "document"}-${index + 1}`;
      taken.add(anchor);
      return anchor;
    });
  }

  doc(index) {
    return (this.built[index] ??= Object.assign(new Doc(this.views[index]), {index}));
  }

  get docs() {
    return this.views.map((_, index) => this.doc(index));
  }
}

const state = {
  corpus: null,
  doc: null,
  mention: null, // the one that is picked
  trail: [], // where the reader was before each jump
  rewriting: false, // the rewrite is shown
  correcting: false,
  choice: null, // a correction that waits for the reader to choose an entity
};
