/** Groups the pages into the sections of the navigation. */

interface Section {
  /** Titles by path. The section's link goes to the first. Two or more get a second row. */
  pages: Record<string, string>;
  /** Pages that belong to the section, and are reached by links. */
  details?: string[];
}

export const SECTIONS: Record<string, Section> = {
  Home: { pages: { "/": "Home" }, details: ["/events"] },
  Explorer: { pages: { "/explore": "Explorer" } },
  Datasets: { pages: { "/datasets": "All datasets", "/unused": "Unused" }, details: ["/dataset"] },
  Pipelines: {
    pages: { "/pipelines": "All pipelines", "/failures": "Failures" },
    details: ["/pipeline", "/run"],
  },
  Impact: { pages: { "/impact": "Impact" } },
  Alerts: { pages: { "/alerts": "All alerts", "/notifications": "Notifications" } },
  Governance: { pages: { "/governance": "Governance" } },
  Manage: {
    pages: {
      "/teams": "Teams",
      "/ownership": "Ownership",
      "/names": "Names",
      "/connectors": "Connectors",
    },
    details: ["/team"],
  },
};

/** These cannot be limited to a team, so they need the scope `read`. */
export const PAGES_OF_ALL_TEAMS = ["/ownership", "/names", "/connectors"];
