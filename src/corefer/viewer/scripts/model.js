// A document with its entities and mentions, built from a view (view.py). Nothing here touches the page.

const UNSURE_BELOW = 0.7;
const NAME_LENGTH = 60;
const KEY = 0,
  RESPONSE = 1; // the sides of a comparison; any other document has only the first

const inTextOrder = (a, b) => a.start - b.start || b.end - a.end || a.side - b.side;
const byFrequency = (a, b) => b.mentions.length - a.mentions.length;
const byAppearance = (a, b) => a.mentions[0].start - b.mentions[0].start;

const marksOf = view => [...view.marks, ...(view.unlinked ?? [])];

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
    this.checked = Boolean(mark.checked); // the reader has confirmed or corrected it
    this.twin = null; // a later mention whose link is this one's too
  }

  get words() {
    return this.doc.words(this);
  }

  /** The model's, as long as no correction has parted the two. */
  get antecedent() {
    const found = this.mark.antecedent && this.doc.at(this.mark.antecedent);
    return found && this.doc.corrected && found.entity !== this.entity ? null : found;
  }

  /** A mention of each entity that it stands for. None, unless corrections have left two or more. */
  get members() {
    const byEntity = new Map(this.parts.filter(part => part.present).map(part => [part.entity ?? part, part]));
    return byEntity.size > 1 ? [...byEntity.values()] : [];
  }

  /** On a score page, the other side's mention that it matches. */
  get counterpart() {
    return this.mark.counterpart && this.doc.at(this.mark.counterpart, this.side === KEY ? RESPONSE : KEY);
  }

  /** That the model did right by it; undefined where there is nothing to doubt. Corrections do not change it. */
  get certainty() {
    const {certainty, confidence, split_confidence: ofSplit, runners_up: rivals} = this.mark;
    if (certainty !== undefined) return certainty;
    if (confidence !== undefined || ofSplit !== undefined) return Math.min(confidence ?? 1, ofSplit ?? 1);
    return this.unlinked ? 1 - (rivals?.[0]?.probability ?? 0) : undefined;
  }

  /** The reader has yet to judge what the model did. */
  get undecided() {
    const isJudged = mention => mention.checked || !mention.present;
    return !isJudged(this) && !(this.twin && isJudged(this.twin));
  }

  get unsure() {
    return Boolean(this.entity || this.members.length) && this.undecided && this.certainty < UNSURE_BELOW;
  }
}

class Doc {
  constructor(view) {
    this.view = view;
    this.text = view.text;
    this.offsets = new Offsets(view.text);
    this.compares = Boolean(view.response);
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
    this.quotes = (view.quotes ?? []).map(said => ({...said, ...this.offsets.read([said.start, said.end])}));
    this.findTwins();
    this.corrected = Boolean(view.corrected);
    this.regroup();
  }

  /** An entity's first mention often rests on the very link that a later one does. That link is judged once. */
  findTwins() {
    for (const mention of this.known) {
      const other = mention.antecedent,
        isOnlyDoubt = mention.mark.split_confidence === undefined;
      if (isOnlyDoubt && other?.antecedent === mention && inTextOrder(mention, other) < 0) mention.twin = other;
    }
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

  /** The mention at a stretch of text, or the bare stretch if none is there. */
  standingAt({start, end}, side = KEY) {
    const found = this.find({start, end}, side);
    return found?.present ? found : {start, end, side};
  }

  /** The same for a span of the view. */
  at(span, side = KEY) {
    return this.standingAt(this.offsets.read(span), side);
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
    this.marked = this.mentions.filter(mention => mention.entity);
    this.rename();
    if (this.named.some(entity => !entity.hue)) colourEntities(this.named, this.marked);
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

  /** Of documents that are built already, and one more view. */
  static extending(docs, view) {
    const corpus = new Corpus([...docs.map(doc => doc.view), view]);
    corpus.built = docs.map((doc, index) => Object.assign(doc, {index}));
    return corpus;
  }

  doc(index) {
    return (this.built[index] ??= Object.assign(new Doc(this.views[index]), {index}));
  }

  /** Needs no document to be built. */
  counts(index) {
    const doc = this.built[index],
      view = this.views[index];
    return {
      entities: (doc?.named ?? view.entities).length,
      mentions: (doc?.marked ?? view.marks).length,
      checked: (doc?.mentions ?? marksOf(view)).filter(mention => mention.checked).length,
    };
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
  choice: null, // a correction that waits for the reader (choosing.js)
};
