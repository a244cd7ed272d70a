interface Props {
  label: string;
  value: string;
  options: (readonly [value: string, title: string])[];
  onChange: (value: string) => void;
}

export function Select({ label, value, options, onChange }: Props) {
  // An address may hold a value that is not on offer.
  const all = options.some(([option]) => option === value) ? options : [...options, [value, value]];
  return (
    <label className="field">
      <span>{label}</span>
      <select value={value} onChange={(event) => onChange(event.target.value)}>
        {all.map(([option, title]) => (
          <option key={option} value={option}>
            {title}
          </option>
        ))}
      </select>
    </label>
  );
}
