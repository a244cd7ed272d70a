import { useAnswer } from "../api/useAnswer";
import { Report } from "../impact/Report";
import { Card } from "../ui/Card";
import { Loaded } from "../ui/Loaded";
import { NodeLink } from "../ui/NodeLink";
import { Page } from "../ui/Page";
import { Sql } from "../ui/Sql";
import { Time } from "../ui/Time";
import { Decision } from "./Decision";
import { SignOffs } from "./SignOffs";

export function Analysis({ id }: { id: string }) {
  return (
    <Loaded
      answer={useAnswer("/api/v2/analyses/{analysis}", undefined, { path: { analysis: id } })}
    >
      {(analysis) => (
        <Page
          above="Saved impact analysis"
          title={analysis.change}
          below={
            <>
              <Decision status={analysis.status} />
              <span>
                By {analysis.author}, as it stood on <Time at={analysis.savedAt} exact />
                {analysis.reference && ` · ${analysis.reference}`}
              </span>
            </>
          }
        >
          <div className="halves">
            <Card title="What changes">
              <ul className="list">
                {analysis.impact.changes.map(({ node }, index) => (
                  <li key={index}>
                    <NodeLink node={node} withNamespace />
                  </li>
                ))}
              </ul>
              {analysis.ddl && <Sql text={analysis.ddl.sql} />}
            </Card>
            <SignOffs analysis={analysis} />
          </div>
          <Report impact={analysis.impact} />
        </Page>
      )}
    </Loaded>
  );
}
