export default function sum(vector, { offset, count }) {
  let total = 0;
  for (const run of vector.runsSync({ offset, count })) for (const value of run.data) total += value;
  return total;
}
