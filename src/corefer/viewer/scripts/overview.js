// Above the text: the index of documents, and on a score page the scores and the legend of errors.

let documentsShown = 200; // until the reader asks for all
const hiddenKinds = new Set();

const shownErrors = mention => mention.errors.filter(error => !hiddenKinds.has(error.kind));
const score = value => value.toFixed(2);
const hashOf = index => `#${encodeURIComponent(state.corpus.anchors[index].toWellFormed())}`;

function drawScores({scores, conll_f1: conllF1, options, problems}) {
  const rowOf = ({title, recall, precision, f1}) => [title, score(recall), score(precision), score(f1)];
  const warnings = make(
    "ul",
    {},
    problems.map(problem => make("li", {}, problem)),
  );
  fill(byId("scores"), [
    make(
      "p",
      {},
      make("span", {class: "headline"}, score(conllF1)),
      " CoNLL F1 ",
      make("span", {class: "quiet"}, asFlags(options)),
    ),
    table(["Metric", "Recall", "Precision", "F1"], scores.map(rowOf)),
    problems.length > 0 && make("details", {}, make("summary", {}, counted(problems.length, "warning")), warnings),
  ]);
}

function showKind(kind, shown) {
  if (shown) hiddenKinds.delete(kind);
  else hiddenKinds.add(kind);
  state.doc.mentions.forEach(paint);
  decorate(state.mention);
  resetTour();
}

function drawKinds({kinds}) {
  const errors = state.corpus.views.flatMap(view => view.errors);
  const item = ([kind, meaning]) =>
    make(
      "label",
      {},
      make("input", {type: "checkbox", checked: true, change: event => showKind(kind, event.target.checked)}),
      make("b", {}, kind),
      make("span", {}, number(errors.filter(error => error.kind === kind).length)),
      make("span", {class: "quiet"}, meaning),
    );
  fill(byId("kinds"), [
    make("h3", {}, "Errors"),
    Object.entries(kinds).map(item),
    make("p", {class: "quiet"}, "Entities that match have one number and colour on both sides."),
  ]);
}

function documentLink(index) {
  // In a notebook's frame the link would lead to the notebook's address, so the script follows it.
  const click = event => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    goToDocument(index, {remember: true});
    byId("text").focus({preventScroll: true});
  };
  const current = index === state.doc.index && "page";
  return make("a", {href: hashOf(index), dir: "auto", "aria-current": current, click}, state.corpus.anchors[index]);
}

/** The heading of each column of the index, with what it shows for a document's number. */
function indexColumns() {
  const {corpus} = state,
    {views} = corpus;
  if (corpus.report)
    return {
      "Document, worst first": documentLink,
      "CoNLL F1": index => score(views[index].conll_f1),
      Errors: index => number(views[index].errors.length),
    };
  const count = name => index => number(corpus.counts(index)[name]);
  const progress = !views[0].read_only && {Checked: count("checked")};
  return {Document: documentLink, Entities: count("entities"), Mentions: count("mentions"), ...progress};
}

function showAllDocuments() {
  documentsShown = Infinity;
  drawIndex();
}

function drawIndex() {
  if (byId("index").hidden) return;
  const found = [...state.corpus.views.keys()].filter(index => !search.pattern || search.counts[index] > 0);
  const columns = indexColumns();
  const rowOf = index => Object.values(columns).map(cellOf => cellOf(index));
  fill(byId("index"), [
    table(Object.keys(columns), found.slice(0, documentsShown).map(rowOf)),
    found.length > documentsShown &&
      make("button", {class: "link", click: showAllDocuments}, `Show all ${number(found.length)}`),
    found.length === 0 && make("p", {class: "quiet"}, "No document matches the search."),
  ]);
}

function markDocument() {
  for (const link of byId("index").querySelectorAll("a")) {
    setOrRemove(link, "aria-current", link.getAttribute("href") === hashOf(state.doc.index) && "page");
  }
}

function drawOverview() {
  const {views, report} = state.corpus,
    several = views.length > 1;
  byId("overview").hidden = !several && !report;
  byId("overview-title").textContent = (report ? "Scores of " : "") + counted(views.length, "document");
  byId("index").hidden = !several;
  byId("scores").hidden = byId("kinds").hidden = !report;
  if (report) {
    drawScores(report);
    drawKinds(report);
  }
  drawIndex();
}

function showIndex() {
  byId("overview").open = true;
  scrollTo(0, 0);
  (byId("index").querySelector("[aria-current]") ?? byId("overview-title")).focus();
}
