// A graph, a game or a history that the server holds for the page.
//
// The server forgets a view when it is started again, or has too many. So the page keeps the request that opened it, and the
// calls whose answers hold numbers that it sends back later. It makes those again, and goes on if they get the same answers.

import { type Calls, call, Forgotten, type Watch } from "./api";

type Opener = "graph" | "game" | "history";
type Question = { [Name in keyof Calls]: Calls[Name][0] extends { view: string } ? Name : never }[keyof Calls];

/** The answers to these number states or choices. */
const numbering: Question[] = ["states", "follow", "play"];

const changed = "The server had to open this view again, and it has changed. Start it anew.";

const nameOf = (opened: Calls[Opener][1]) => (typeof opened === "string" ? opened : opened.view);
const factsOf = (opened: Calls[Opener][1]) => JSON.stringify(typeof opened === "string" ? {} : { ...opened, view: "" });

export class Held<Kind extends Opener = Opener> {
  /** Tells this view from all others, for as long as the page has it. */
  readonly key: string;
  private name: string;
  /** Each asks a view for something again, and tells whether the answer is as before. */
  private readonly checks: ((view: string) => Promise<boolean>)[] = [];
  private reopening?: Promise<void>;

  private constructor(
    private readonly kind: Kind,
    private readonly request: Calls[Kind][0],
    readonly opened: Calls[Kind][1],
  ) {
    this.key = this.name = nameOf(opened);
  }

  /** Opens a view, in place of one that the page has done with. */
  static async open<Kind extends Opener>(kind: Kind, request: Calls[Kind][0], watch: Watch, replaced?: Held<Kind>) {
    return new Held(kind, request, await call(kind, { ...request, replaces: replaced?.name }, watch));
  }

  async ask<Name extends Question>(name: Name, request: Omit<Calls[Name][0], "view">, watch?: Watch): Promise<Calls[Name][1]> {
    const askOf = (view: string, watch?: Watch) => call(name, { ...request, view } as Calls[Name][0], watch);
    const asked = this.name;
    const answer = await askOf(asked, watch).catch(async (failure: Error) => {
      if (!(failure instanceof Forgotten)) throw failure;
      if (this.name === asked) await this.reopen();
      return askOf(this.name, watch);
    });
    if (numbering.includes(name)) {
      const first = JSON.stringify(answer);
      this.checks.push(async (view) => JSON.stringify(await askOf(view)) === first);
    }
    return answer;
  }

  /** Several calls may wait for this, so none of them can cancel it. */
  private reopen() {
    const replay = async () => {
      const opened = await call(this.kind, this.request);
      if (factsOf(opened) !== factsOf(this.opened)) throw new Error(changed);
      for (const check of this.checks) if (!(await check(nameOf(opened)))) throw new Error(changed);
      this.name = nameOf(opened);
    };
    this.reopening ??= replay().finally(() => {
      this.reopening = undefined;
    });
    return this.reopening;
  }
}
