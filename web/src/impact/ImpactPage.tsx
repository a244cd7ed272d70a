import { Link } from "wouter";
import { useAnswer } from "../api/useAnswer";
import { Results } from "../search/Results";
import { links } from "../shell/links";
import { useUrl } from "../shell/useUrl";
import { fullName } from "../text/names";
import { Filter, useFilter } from "../ui/Filter";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { DdlImpact } from "./DdlImpact";
import { Report } from "./Report";
import { SaveAnalysis } from "./SaveAnalysis";

export default function ImpactPage() {
  const node = useUrl().params.get("node");
  return node ? <NodeImpact key={node} node={node} /> : <Question />;
}

function Question() {
  const q = useFilter();
  return (
    <Page
      title="What would a change break?"
      below="Find a table or a column, or paste a migration."
      actions={<Filter label="Find a table or column" />}
    >
      {q ? <Results q={q} href={links.impact} /> : <DdlImpact />}
    </Page>
  );
}

function NodeImpact({ node }: { node: string }) {
  return (
    <Loaded answer={useAnswer("/api/v2/impact", { node: [node] })}>
      {(impact) => (
        <Page
          above="If this is dropped or changed"
          title={impact.changes.map((change) => fullName(change.node)).join(", ")}
          below={impact.changes[0]?.node.namespace}
          actions={
            <Link
              className="button"
              href={links.explore(node, { direction: "downstream", depth: 100 })}
            >
              Show as a graph
            </Link>
          }
        >
          <Report impact={impact} />
          <SaveAnalysis subject={{ node }} />
        </Page>
      )}
    </Loaded>
  );
}
