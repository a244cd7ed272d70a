import { Link } from "wouter";
import { useAnswer } from "../../api/useAnswer";
import { EffectBadge } from "../../impact/EffectBadge";
import { groupsOf, verdictOf } from "../../impact/effects";
import { links } from "../../shell/links";
import { number } from "../../text/numbers";
import { Loaded } from "../../ui/Loaded";
import { NodeLink } from "../../ui/NodeLink";

const MOST = 20;

export function ImpactList({ node }: { node: string }) {
  return (
    <Loaded answer={useAnswer("/api/v2/impact", { node: [node] })}>
      {(impact) => (
        <>
          <p className={`notice ${verdictOf(impact).tone}`}>
            {verdictOf(impact).text} <Link href={links.impact(node)}>Full report</Link>
          </p>
          {groupsOf(impact).map(({ title, items }) => (
            <section key={title} className="stack tight">
              <h3>{title}</h3>
              <ul className="list">
                {items.slice(0, MOST).map((it) => (
                  <li key={it.node.id}>
                    <NodeLink node={it.node} />
                    <EffectBadge effect={it.effect} />
                  </li>
                ))}
                {items.length > MOST && (
                  <li>
                    <Link href={links.impact(node)}>{number(items.length - MOST)} more</Link>
                  </li>
                )}
              </ul>
            </section>
          ))}
        </>
      )}
    </Loaded>
  );
}
