import { useAnswer } from "../api/useAnswer";
import { number } from "../text/numbers";
import { Badge } from "../ui/Badge";
import { Card } from "../ui/Card";
import { IdLink } from "../ui/IdLink";
import { Loaded } from "../ui/Loaded";
import { Table } from "../ui/Table";

export function Reviews() {
  const answer = useAnswer("/api/v2/reviews");
  return (
    <Card
      title="Reviews of declared lineage"
      note={answer.data && `${number(answer.data.overdueCount)} overdue`}
    >
      <Loaded answer={answer}>
        {({ reviews }) => (
          <Table
            label="Reviews"
            rows={reviews}
            empty="No declaration has a review date"
            columns={[
              { title: "Declaration", cell: (it) => <IdLink id={it.node} /> },
              {
                title: "Review by",
                cell: (it) => (
                  <>
                    {it.reviewBy} {it.overdue && <Badge tone="bad">Overdue</Badge>}
                  </>
                ),
              },
              { title: "Owners", cell: (it) => it.owners.join(", ") },
              { title: "File", cell: (it) => it.files.join(", ") },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
