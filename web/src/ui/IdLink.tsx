import { Link } from "wouter";
import { linkTo } from "../shell/links";
import { bareId } from "../text/names";

/** A link to a node of which only the id is known. A namespace that is a URL stays in the title. */
export function IdLink({ id }: { id: string }) {
  const whole = bareId(id);
  return (
    <Link href={linkTo(id)} title={whole}>
      {whole.replace(/^[\w+]+:\/\/[^:]*(:\d+)?:/, "")}
    </Link>
  );
}
