import { useAnswer } from "../api/useAnswer";
import { linkTo } from "../shell/links";
import { Badge } from "../ui/Badge";
import { Loaded } from "../ui/Loaded";
import { NodeLink } from "../ui/NodeLink";
import { Table } from "../ui/Table";
import { Reason } from "./Reason";
import { resultsOf } from "./results";

export function Results({ q, href = linkTo }: { q: string; href?: (id: string) => string }) {
  const answer = useAnswer("/api/v2/search", { q, limit: 200 }, { keep: true });
  return (
    <div className="card">
      <Loaded answer={answer}>
        {({ results, corrected, more }) => (
          <>
            {corrected && <p className="notice">Showing results for “{corrected}”</p>}
            <Table
              label="Results"
              rows={resultsOf(results)}
              step={30}
              empty={`Nothing matches “${q}”`}
              columns={[
                {
                  title: "Name",
                  cell: ({ node }) => <NodeLink node={node} href={href(node.id)} withNamespace />,
                },
                { title: "Kind", cell: ({ kind }) => <Badge>{kind}</Badge> },
                {
                  title: "Match",
                  cell: (result) => (
                    <span className="muted clamp">
                      <Reason result={result} />
                    </span>
                  ),
                },
              ]}
            />
            {more && <p className="muted">There are more. Add a word to narrow the search.</p>}
          </>
        )}
      </Loaded>
    </div>
  );
}
