// What no run of the claims' agents uses. It is shown only beside the very text that it is about.

import { useEffect, useState } from "preact/hooks";
import { type Coverage, call, type Gaps, type Watch } from "./api";
import { Failure, useJob, Working } from "./job";
import { type Mark, placeOf } from "./marks";
import { type Reading, same } from "./reading";

interface Props {
  reading: Reading;
  /** Whether the editor's text is still that of the reading. */
  current: boolean;
  active: boolean;
  reread: (watch: Watch) => Promise<Reading>;
  onMark: Mark;
}

export function CoveragePane({ reading, current, active, reread, onMark }: Props) {
  const [found, setFound] = useState<{ reading: Reading; coverage: Coverage }>();
  const job = useJob();
  const coverage = current && found && same(found.reading, reading) ? found.coverage : undefined;
  useEffect(() => {
    const gaps = coverage ? [...coverage.unfired.sites, ...coverage.unentered.sites] : [];
    if (active)
      onMark(
        reading,
        gaps.flatMap((gap) => placeOf(gap.position)),
      );
  }, [active, reading, coverage, onMark]);

  const measure = () =>
    job.run(async (watch) => {
      const fresh = await reread(watch);
      if (fresh.valid) setFound({ reading: fresh, coverage: await call("coverage", fresh.model, watch) });
    });

  const heading = (what: string) => (coverage?.complete ? `Never ${what}` : `Not ${what} in that part`);
  return (
    <>
      <div class="bar">
        <button type="button" class="primary" disabled={!current || reading.claims.length === 0} onClick={measure}>
          Measure coverage
        </button>
        <Working job={job} />
        <span role="status" id="covered">
          {!job.busy && coverage?.summary}
        </span>
      </div>
      <Failure text={job.error ?? coverage?.fault} />
      {coverage ? (
        <div class="coverage scroll">
          {coverage.stop && <p class="warning">{coverage.stop}</p>}
          <GapList heading={heading("fired")} gaps={coverage.unfired} />
          <GapList heading={heading("entered")} gaps={coverage.unentered} />
          <GapList heading="Not used by the claims" gaps={coverage.unused} />
        </div>
      ) : (
        <p class="empty">This explores the agents of the claims, and marks the prefixes that never fire.</p>
      )}
    </>
  );
}

function GapList({ heading, gaps }: { heading: string; gaps: Gaps }) {
  if (gaps.sites.length === 0) return null;
  return (
    <>
      <h2>{heading}</h2>
      <ul>
        {gaps.sites.map((gap) => (
          <li key={`${gap.position} ${gap.text}`}>
            <code>{gap.text}</code> <span class="faint">{gap.position}</span>
          </li>
        ))}
        {gaps.more > 0 && <li class="faint">and {gaps.more.toLocaleString("en")} more</li>}
      </ul>
    </>
  );
}
