import type { ReactNode } from "react";
import { Card } from "../ui/Card";
import { Facts } from "../ui/Facts";
import { Description } from "./Description";
import { Hide } from "./Hide";
import { Labels } from "./Labels";
import type { Subject } from "./subject";

interface Props {
  of: Subject & { description: string | null; owners: string[]; tags: string[] };
  facts: Record<string, ReactNode>;
}

export function About({ of, facts }: Props) {
  return (
    <Card title="About">
      <Facts
        facts={{
          Description: <Description of={of} text={of.description} />,
          Owners: <Labels of={of} kind="owner" values={of.owners} />,
          Tags: <Labels of={of} kind="tag" values={of.tags} />,
          ...facts,
        }}
      />
      <Hide of={of} />
    </Card>
  );
}
