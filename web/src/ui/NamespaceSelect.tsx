import { useAnswer } from "../api/useAnswer";
import { useUrl } from "../shell/useUrl";
import { Select } from "./Select";

export function NamespaceSelect() {
  const { params, change } = useUrl();
  const known = useAnswer("/api/v1/namespaces", { limit: 1000 }).data?.namespaces ?? [];
  return (
    <Select
      label="Namespace"
      value={params.get("namespace") ?? ""}
      options={[
        ["", "All"],
        ...known.filter((it) => !it.isHidden).map(({ name }) => [name, name] as const),
      ]}
      onChange={(namespace) => change({ namespace, page: null })}
    />
  );
}
