// What no run of the claims' agents uses. It is shown only beside the very text that it is about.

import { useEffect, useState } from "preact/hooks";
import { type Coverage, call, type Gaps, type Watch } from "../common/api";
import { Failure, useJob, Working } from "../common/job";
import { fileLabel, type Mark, type Place, placeOf, type Shade } from "../common/marks";
import { type Reading, same } from "../common/reading";

interface Props {
  reading: Reading;
  /** Whether the editor's text is still that of the reading. */
  current: boolean;
  reread: (watch: Watch) => Promise<Reading>;
  onShade: (reading: Reading, shades: Shade[]) => void;
  onShow: Mark;
}

function heading(coverage: Coverage, what: string) {
  return coverage.complete ? `Never ${what}` : `Not ${what} in the part that was explored`;
}

function shadesOf(coverage: Coverage) {
  const shade = (gaps: Gaps, why: string) => gaps.sites.flatMap((gap) => placeOf(gap.position)).map((place) => ({ ...place, why }));
  return [...shade(coverage.unfired, heading(coverage, "fired")), ...shade(coverage.unentered, heading(coverage, "entered"))];
}

function invitation(reading: Reading, measured: boolean) {
  if (!reading.valid) return "The model has errors. Mend them to measure its coverage.";
  if (reading.claims.length === 0) return "Coverage is measured on the agents of the claims, and this model has no claim.";
  if (measured) return "The model has changed since its coverage was measured.";
  return "This explores the agents of the claims, and shades the prefixes that never fire.";
}

export function CoveragePane({ reading, current, reread, onShade, onShow }: Props) {
  const [found, setFound] = useState<{ reading: Reading; coverage: Coverage }>();
  const [shading, setShading] = useState(true);
  const job = useJob();
  const coverage = current && found && same(found.reading, reading) ? found.coverage : undefined;
  useEffect(() => {
    if (found) onShade(found.reading, shading ? shadesOf(found.coverage) : []);
  }, [found, shading, onShade]);

  const measure = () =>
    job.run(async (watch) => {
      const fresh = await reread(watch);
      if (fresh.valid) setFound({ reading: fresh, coverage: await call("coverage", { ...fresh.model, whole: true }, watch) });
    });

  const show = (places: Place[]) => onShow(reading, places);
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
          {coverage.unfired.sites.length + coverage.unentered.sites.length > 0 && (
            <label>
              <input type="checkbox" checked={shading} onChange={(event) => setShading(event.currentTarget.checked)} />{" "}
              <span class="shaded">Shade</span> in the source what was not fired or entered
            </label>
          )}
          <GapList heading={heading(coverage, "fired")} gaps={coverage.unfired} onShow={show} />
          <GapList heading={heading(coverage, "entered")} gaps={coverage.unentered} onShow={show} />
          <GapList heading="Not used by the claims" gaps={coverage.unused} onShow={show} />
        </div>
      ) : (
        <p class="empty">{invitation(reading, found !== undefined)}</p>
      )}
    </>
  );
}

/** How many entries a list shows at first, and adds at a time. */
const batch = 1000;

function GapList({ heading, gaps: { sites }, onShow }: { heading: string; gaps: Gaps; onShow: (places: Place[]) => void }) {
  const [listed, setListed] = useState(batch);
  if (sites.length === 0) return null;
  return (
    <>
      <h2>
        {heading} <span class="faint">{sites.length.toLocaleString("en")}</span>
      </h2>
      <ul>
        {sites.slice(0, listed).map((gap) => (
          <li key={`${gap.position} ${gap.text} ${gap.agent}`}>
            <button type="button" onClick={() => onShow(placeOf(gap.position))}>
              <span>
                <code>{gap.text}</code> {gap.agent && <span class="faint">in {gap.agent}</span>}
              </span>
              <span class="faint">{fileLabel(gap.position)}</span>
            </button>
          </li>
        ))}
      </ul>
      {sites.length > listed && (
        <button type="button" onClick={() => setListed(listed + batch)}>
          List more ({(sites.length - listed).toLocaleString("en")} left)
        </button>
      )}
    </>
  );
}
