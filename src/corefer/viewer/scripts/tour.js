// A walk over all documents: through the errors on a score page, and otherwise through the links, least sure first.

const tour = {stops: null, place: -1};

/** An error that both sides show is visited in the response. */
function errorStops() {
  const isStop = mention => shownErrors(mention).some(error => mention.side === RESPONSE || !error.in_response);
  return state.corpus.docs.flatMap(doc => doc.mentions.filter(isStop));
}

function doubtStops() {
  const doubted = state.corpus.docs.flatMap(doc => doc.mentions.filter(mention => mention.certainty < 1));
  return doubted.sort((a, b) => a.certainty - b.certainty);
}

/** Errors go on from wherever the reader is. */
function nextErrorPlace(step) {
  const {stops} = tour,
    here = state.mention ?? {start: -1, end: 0, side: KEY};
  const order = stop => stop.doc.index - state.doc.index || inTextOrder(stop, here);
  const place =
    step > 0 ? countBefore(stops, stop => order(stop) > 0) : countBefore(stops, stop => order(stop) >= 0) - 1;
  return stops.length ? cycled(place, stops.length) : undefined;
}

/** What the reader has checked is passed over. */
function nextDoubtPlace(step) {
  const {stops} = tour,
    from = step < 0 ? Math.max(tour.place, 0) : tour.place;
  const ahead = stops.map((_, distance) => cycled(from + step * (distance + 1), stops.length));
  return ahead.find(place => stops[place].certainty !== undefined);
}

function stepInTour(step) {
  if (byId("tour").hidden) return;
  const ofErrors = Boolean(state.corpus.report);
  tour.stops ??= ofErrors ? errorStops() : doubtStops();
  const place = (ofErrors ? nextErrorPlace : nextDoubtPlace)(step);
  if (place === undefined) {
    byId("tour-count").textContent = ofErrors ? "No errors" : "All checked";
    return;
  }
  tour.place = place;
  state.trail = [];
  byId("tour-count").textContent = `${number(place + 1)} of ${number(tour.stops.length)}`;
  pick(tour.stops[place]);
}

function resetTour() {
  const {report, views} = state.corpus;
  Object.assign(tour, {stops: null, place: -1});
  byId("tour").hidden =
    !report && !views.some(view => view.unlinked?.length || view.marks.some(mark => mark.confidence < 1));
  byId("next-stop").textContent = report ? "Next error ›" : "Least sure ›";
  byId("previous-stop").setAttribute("aria-label", report ? "Previous error" : "Previous unsure link");
  byId("tour-count").textContent = "";
}
