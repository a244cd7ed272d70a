const whole = new Intl.NumberFormat("en");
const rough = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

export const number = (value: number | bigint) => whole.format(value);

export const count = (value: number | bigint, one: string, many = `${one}s`) =>
  `${number(value)} ${value === 1 ? one : many}`;

export function bytes(value: number | bigint): string {
  const units = ["B", "kB", "MB", "GB", "TB", "PB", "EB"];
  const step = Math.min(Math.floor(Math.log10(Math.max(Number(value), 1)) / 3), units.length - 1);
  return `${rough.format(Number(value) / 1000 ** step)} ${units[step]}`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${rough.format(ms / 1000)} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  const minutes = Math.round(seconds / 60);
  return `${number(Math.floor(minutes / 60))} h ${minutes % 60} min`;
}
