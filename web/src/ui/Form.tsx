import type { ReactNode } from "react";

interface Props {
  className?: string;
  onSubmit: (value: (name: string) => string) => void;
  children: ReactNode;
}

/** A form that stays on the page. `value` gives a field's trimmed text, or the pressed button's. */
export function Form({ className = "stack tight", onSubmit, children }: Props) {
  return (
    <form
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(
          event.currentTarget,
          (event.nativeEvent as SubmitEvent).submitter,
        );
        onSubmit((name) => String(data.get(name) ?? "").trim());
      }}
    >
      {children}
    </form>
  );
}
