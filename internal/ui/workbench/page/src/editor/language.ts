// Highlighting. It only colours words; the server does the parsing.

import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

const keywords = {
  ccs: `import const enum symmetric fun chan set agent prop check refute by if then else sum par in for or and not nu mu forall exists val
    tau nil tt ff true false bag proc ltl always eventually next until leads to fairly assuming strongly fair processes`,
  svl: `const enum var bool dirty wraps macro thread owns overseer watches context program delay group check refute with in for skip if then else
    while do iter atomic sig assert local seq par true false and or not assertions exclusive never leads to any fairly finally terminates
    always eventually reduces refines equals reads writes`,
  spec: "spec endspec var process NIL if then else choice random rep not int str DIV MOD AND OR NOT CNT",
};

function languageOf(file: string) {
  if (/\.spec$/i.test(file)) return "spec";
  return /\.svl$/i.test(file) ? "svl" : "ccs";
}

/** Matches the name at the start of a text. In CCS that may be an action, and have signs in it. */
export const wordOf = (file: string) => (languageOf(file) === "ccs" ? /^['?]?\w[\w'?!#^-]*/ : /^\??\w+/);

export function highlighting(file: string) {
  const isSpec = languageOf(file) === "spec";
  const words = new Set(keywords[languageOf(file)].split(/\s+/));
  const token = (stream: StringStream, state: { inComment: boolean }) => {
    if (state.inComment || stream.match("/*")) {
      state.inComment = !stream.match(/^.*?\*\//);
      if (state.inComment) stream.skipToEnd();
      return "comment";
    }
    if (!isSpec && (stream.match(/^\/\/.*/) || (stream.sol() && stream.match(/^\s*\*.*/)))) return "comment";
    if (stream.match(/^"(\\.|[^"])*"?/) || stream.match(isSpec ? /^'(\\.|[^'])*'?/ : /^'[\w ]*'(?![\w.(])/)) return "string";
    if (stream.match(/^\d+/)) return "number";
    if (stream.match(/^'[a-z][\w']*/)) return "labelName";
    if (stream.match(/^@[A-Z][\w']*/)) return "typeName";
    if (stream.match(/^[A-Za-z_][\w']*/)) {
      const word = stream.current();
      return words.has(word) && stream.peek() !== "." ? "keyword" : /^[A-Z]/.test(word) ? "typeName" : null;
    }
    stream.next();
    return null;
  };
  return [
    StreamLanguage.define({ token, startState: () => ({ inComment: false }), languageData: { commentTokens: { line: "//" } } }),
    syntaxHighlighting(colours),
  ];
}

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--faint)" },
  { tag: tags.keyword, color: "var(--keyword)" },
  { tag: tags.typeName, color: "var(--accent)" },
  { tag: tags.labelName, color: "var(--output)" },
  { tag: [tags.string, tags.number], color: "var(--good)" },
]);
