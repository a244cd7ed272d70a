import { type ReactNode, use } from "react";
import { Link } from "wouter";
import { linkTo } from "../../shell/links";
import { Name } from "../../ui/Name";
import { ActionsContext } from "../canvas/actions";
import type { Box } from "../model/scene";

export interface Chosen {
  id: string;
  box?: Box;
  isRoot: boolean;
}

interface Props extends Chosen {
  about: { name: string; namespace: string; description: string | null };
  /** More buttons. */
  children?: ReactNode;
}

const TONES: Record<string, string> = {
  failed: "bad",
  late: "warn",
  alert: "warn",
  dropped: "warn",
};

export function Heading({ id, box, isRoot, about, children }: Props) {
  const actions = use(ActionsContext);
  return (
    <header className="stack tight">
      <div>
        <p className="above">{about.namespace}</p>
        <h2>
          <Name name={about.name} />
        </h2>
      </div>
      {about.description && <p className="prose muted">{about.description}</p>}
      {box?.marks.map(
        ({ kind, text }) =>
          kind !== "tagged" && (
            <p key={kind} className={`notice ${TONES[kind] ?? ""}`}>
              {text}
            </p>
          ),
      )}
      <div className="row">
        <Link className="button" href={linkTo(id)}>
          Open its page
        </Link>
        {!isRoot && (
          <button type="button" className="button" onClick={() => actions?.focus(id)}>
            Start from here
          </button>
        )}
        {children}
      </div>
    </header>
  );
}
