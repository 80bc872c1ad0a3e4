/** The three roles differ in lightness and pattern as well as hue, so they survive colour blindness and print. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f6f7f9, #12151a);
  --card: light-dark(#fff, #1b2028);
  --text: light-dark(#1a202b, #e6e9ef);
  --faint: light-dark(#5b6575, #9aa4b4);
  --line: light-dark(#e1e5eb, #2c333e);
  --ours: light-dark(#2f7de1, #3d86e0);
  --peer: light-dark(#b4bcc8, #5d6878);
  --limit: light-dark(#d99a2b, #b98526);
  --good: light-dark(#12703d, #63d297);
  --bad: light-dark(#b3261e, #ff958c);
}
* { box-sizing: border-box; print-color-adjust: exact; }
body {
  max-width: 68rem; margin: 0 auto; padding: 2rem 1rem 4rem; background: var(--page); color: var(--text);
  font: 15px/1.5 system-ui, sans-serif; font-variant-numeric: tabular-nums; overflow-wrap: anywhere;
}
h1 { margin: 0 0 1rem; font-size: 1.9rem; letter-spacing: -0.02em; }
h2 { display: flex; justify-content: space-between; align-items: baseline; margin: 0; font-size: 1.35rem; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0.15rem 1.2rem; }
dd { margin: 0; }
dt, small, .device, .method, .legend, .skipped, .range, thead { color: var(--faint); }
nav { display: grid; grid-template-columns: repeat(auto-fill, minmax(12rem, 1fr)); gap: 0.6rem; margin: 1.5rem 0; }
nav a, section { background: var(--card); border: 1px solid var(--line); border-radius: 10px; }
nav a { display: grid; justify-items: start; gap: 0.2rem; padding: 0.7rem 0.9rem; color: inherit; text-decoration: none; }
section { margin-top: 1.5rem; padding: 1.2rem clamp(0.6rem, 3vw, 1.5rem); }
.skipped { margin: 0.2rem 0; }
.device { margin: 0.1rem 0 0.6rem; }
.method { white-space: pre-line; font-size: 0.9rem; }
.notice { padding: 0.5rem 0.8rem; border-radius: 6px; background: color-mix(in srgb, var(--limit) 20%, transparent); }
.good, .bad {
  padding: 0.1rem 0.5rem; border-radius: 1rem; font-size: 0.8rem; font-weight: 600; white-space: nowrap;
  background: color-mix(in srgb, currentColor 12%, transparent);
}
.good { color: var(--good); }
.bad { color: var(--bad); }
table { width: 100%; border-collapse: collapse; font-size: 0.9rem; }
th { font-weight: 400; text-align: left; }
td, thead th + th { padding-left: 0.8rem; text-align: right; white-space: nowrap; }
.targets tr { height: 2rem; border-bottom: 1px solid var(--line); }
figure { margin: 1.5rem 0 0; break-inside: avoid; }
figcaption { margin-bottom: 0.3rem; font-weight: 600; }
small { margin-left: 0.4rem; font-size: 0.85rem; font-weight: 400; }
figure table { table-layout: fixed; }
figure tr { height: 1.6rem; }
figure th { width: 34%; line-height: 1.2; }
.role { position: absolute; clip-path: inset(50%); }
.value { width: 4.5rem; font-weight: 600; }
.range { width: 11.5rem; font-size: 0.8rem; }
.ratio { width: 5.2rem; }
.plot div { position: relative; height: 1rem; border-left: 1px solid var(--faint); }
.bar { display: block; height: 100%; min-width: 1px; border-radius: 0 3px 3px 0; }
.ours .bar { background: var(--ours); }
.peer .bar { background: var(--peer); }
.limit .bar { background: repeating-linear-gradient(135deg, var(--limit) 0 4px, color-mix(in srgb, var(--limit) 45%, transparent) 4px 8px); }
.whisker {
  position: absolute; top: 25%; height: 50%; border-inline: 1px solid var(--text);
  background: linear-gradient(var(--text) 0 0) center / 100% 1px no-repeat;
}
.legend span { margin-right: 1rem; color: var(--text); white-space: nowrap; }
.legend .bar { display: inline-block; width: 1.4rem; height: 0.75rem; margin-right: 0.4rem; }
@media (max-width: 44rem) { .range { display: none; } }
`;
