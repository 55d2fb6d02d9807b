// A release's record holds only its latest samples, and goes when the release ends. This gathers them.
const mostSamples = 600;

// mergeReleases takes undefined for no news, and null for no record.
export function mergeReleases(known = [], latest) {
  if (latest === undefined) return known;
  if (latest === null) return known.filter(({ ended }) => ended);
  return latest.map((release) => {
    const probes = new Map(known.find(({ key }) => key === release.key)?.probes.map((probe) => [probe.name, probe]));
    for (const probe of release.probes) probes.set(probe.name, mergeProbe(probes.get(probe.name), probe));
    return { ...release, probes: [...probes.values()] };
  });
}

function mergeProbe(known = { samples: [] }, latest) {
  const newest = known.samples.at(-1)?.time ?? 0;
  const samples = [...known.samples, ...latest.samples.filter(({ time }) => time > newest)].slice(-mostSamples);
  return { limits: [], ...known, ...latest, samples };
}
