import { useUrl } from "../shell/useUrl";
import { Page } from "../ui/Page";
import { Tabs } from "../ui/Tabs";
import { Analyses } from "./Analyses";
import { Analysis } from "./Analysis";
import { Coverage } from "./Coverage";
import { Evidence } from "./Evidence";
import { Reviews } from "./Reviews";
import { TagSpread } from "./TagSpread";

export default function Governance() {
  const analysis = useUrl().params.get("analysis");
  if (analysis) return <Analysis id={analysis} />;
  return (
    <Page title="Governance">
      <Tabs
        tabs={{
          Tags: <TagSpread />,
          Coverage: <Coverage />,
          Reviews: <Reviews />,
          Analyses: <Analyses />,
          Evidence: <Evidence />,
        }}
      />
    </Page>
  );
}
