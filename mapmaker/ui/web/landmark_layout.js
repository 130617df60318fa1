// Places a graph's discs without overlap: links pull, neighbours push. No chance is involved, so it never jumps.
function layOut(radii, links, groups, aspect) {
  const count = radii.length;
  const around = radii.map(() => []);
  for (const { a, b } of links) around[a].push(b), around[b].push(a);

  // Start from a radial drawing of a spanning forest, in which no branches cross.
  const depth = new Array(count).fill(-1), children = radii.map(() => []), roots = [];
  for (let root = 0; root < count; root++) {
    if (depth[root] >= 0) continue;
    depth[root] = roots.length ? 3 : 0;
    roots.push(root);
    for (const queue = [root]; queue.length; ) {
      const node = queue.shift();
      for (const next of around[node]) if (depth[next] < 0) (depth[next] = depth[node] + 1), children[node].push(next), queue.push(next);
    }
  }
  const x = new Float64Array(count), y = new Float64Array(count);
  let seen = 0;
  const visit = (node) => {
    const first = seen++;
    children[node].forEach(visit);
    const angle = (Math.PI * (first + seen)) / count, reach = 16 * Math.sqrt(count * depth[node]);
    (x[node] = reach * Math.cos(angle) * Math.sqrt(aspect)), (y[node] = (reach * Math.sin(angle)) / Math.sqrt(aspect));
  };
  roots.forEach(visit);

  const STEPS = 260;
  for (let step = 0; step < STEPS; step++) {
    const heat = Math.max(0, 1 - step / (STEPS - 25)); // the last steps only part what overlaps
    for (const { a, b, cut } of links) {
      const dx = x[b] - x[a], dy = y[b] - y[a], length = Math.hypot(dx, dy) || 1;
      const loose = cut || groups[a] !== groups[b];
      const pull = (heat * (loose ? 0.25 : 0.7) * (length - radii[a] - radii[b] - (loose ? 26 : 8))) / length;
      const share = around[b].length / (around[a].length + around[b].length), grip = pull / Math.min(around[a].length, around[b].length) ** 0.6;
      (x[a] += dx * grip * share), (y[a] += dy * grip * share), (x[b] -= dx * grip * (1 - share)), (y[b] -= dy * grip * (1 - share));
    }
    for (let a = 0; a < count; a++) {
      for (let b = 0; b < a; b++) {
        const dx = x[b] - x[a] || 0.01, dy = y[b] - y[a], squared = dx * dx + dy * dy, least = radii[a] + radii[b] + 6;
        let push = (heat * least * 1.1) / (squared + 400);
        if (squared < least * least) push += (least / Math.sqrt(squared) - 1) / 2;
        (x[a] -= dx * push), (y[a] -= dy * push), (x[b] += dx * push), (y[b] += dy * push);
      }
      (x[a] *= 1 - (0.045 * heat) / aspect), (y[a] *= 1 - 0.045 * heat * aspect ** 0.7);
    }
  }
  const edge = (values, side) => side * Math.max(...radii.map((radius, node) => side * values[node] + radius + 8));
  const [left, top] = [edge(x, -1), edge(y, -1)];
  return { x: x.map((value) => value - left), y: y.map((value) => value - top), width: edge(x, 1) - left, height: edge(y, 1) - top };
}
