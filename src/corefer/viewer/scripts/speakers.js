// The label before each quotation. The style sheet draws its words, so that they are no part of the text.

const speakerOf = quote => quote.speaker && state.doc.at(quote.speaker);

function paintSpeaker(quote) {
  const entity = speakerOf(quote)?.entity,
    name = shortened(entity?.name ?? quote.name ?? "");
  const isUnsure = quote.confidence < UNSURE_BELOW;
  const sureness = quote.confidence === undefined ? "" : `, ${percent(quote.confidence)} confidence`;
  const meaning = quote.speaker ? `Said by ${name}${sureness}` : "The speaker is unknown";
  quote.element.dataset.name = quote.speaker ? name + (isUnsure ? "?" : "") : "?";
  quote.element.title = quote.element.ariaLabel = meaning;
  quote.element.classList.toggle("known", Boolean(entity));
  quote.element.style.setProperty("--hue", entity?.hue ?? "");
}

function speakerElement(quote) {
  const click = event => {
    event.stopPropagation();
    if (quote.speaker && !state.choice) follow(speakerOf(quote));
  };
  quote.element = make("span", {class: "speaker", role: "img", click});
  paintSpeaker(quote);
  return quote.element;
}
