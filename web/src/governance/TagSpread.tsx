import { useAnswer } from "../api/useAnswer";
import { useUrl } from "../shell/useUrl";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Select } from "../ui/Select";
import { TagPlaces } from "./TagPlaces";

export function TagSpread() {
  const { params, change } = useUrl();
  return (
    <Loaded answer={useAnswer("/api/v1/tags", { limit: 1000 })}>
      {({ tags }) => {
        const tag = params.get("tag") ?? tags[0]?.name;
        if (!tag)
          return (
            <div className="card">
              <Empty title="No tags yet">
                Tag a column on its dataset's page to see where its values go.
              </Empty>
            </div>
          );
        return (
          <>
            <div className="row filters">
              <Select
                label="Tag"
                value={tag}
                options={tags.map(({ name }) => [name, name])}
                onChange={(to) => change({ tag: to })}
              />
              <span className="muted">{tags.find(({ name }) => name === tag)?.description}</span>
            </div>
            <TagPlaces key={tag} tag={tag} />
          </>
        );
      }}
    </Loaded>
  );
}
