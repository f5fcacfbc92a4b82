// What differs between scripts: which spellings count as one, and which way a passage runs.

const UNSPOKEN = "[\\u093c\\u200c\\u200d\\u00ad]"; // the nukta, joiners and the soft hyphen
const LETTERS_WITH_NUKTA = [..."\u0929\u0931\u0934\u0958\u0959\u095a\u095b\u095c\u095d\u095e\u095f"];

/** Each pattern matches all spellings of one thing. Those of Hindi follow `normal` in languages/hi/script.py. */
const SPELLINGS = [
  "\\s+",
  "['‘’]",
  '["“”]',
  "[\u0901\u0902]|न्(?=[तथदध])|म्(?=[पफबभ])|ण्(?=[टठडढ])|[ङञ]्",
  "(?<=[\u093e\u093f\u0941])(?:ए|ये)",
  "(?<=[\u093e\u093f\u0941])(?:ई|यी)",
  ...LETTERS_WITH_NUKTA.map(letter => `[${letter}${letter.normalize("NFD")[0]}]`),
];
const NEXT_SPELLING = new RegExp(`${SPELLINGS.map(pattern => `(${pattern})`).join("|")}|.`, "gu");

/** Finds the words in any letter case and spelling. */
function patternFor(words) {
  const plain = words.normalize("NFD").replace(new RegExp(UNSPOKEN, "gu"), "").normalize("NFC").trim();
  const literally = text => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const parts = [...plain.matchAll(NEXT_SPELLING)].map(([letter, ...spellings]) => {
    const forms = new Set([letter, letter.normalize("NFD")].map(literally));
    return `(?:${SPELLINGS[spellings.findIndex(Boolean)] ?? [...forms].join("|")})${UNSPOKEN}*`;
  });
  return plain ? new RegExp(parts.join(""), "giu") : null;
}

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

/** That of most words. A browser goes by the first, which may be a foreign name. */
function directionOf(text) {
  if (!RIGHT_TO_LEFT.test(text)) return "ltr";
  const words = text.match(/\p{L}[\p{L}\p{M}]*/gu) ?? [];
  return 2 * words.filter(word => RIGHT_TO_LEFT.test(word)).length >= words.length ? "rtl" : "ltr";
}
