import pandas as pd
import panel as pn

pn.extension("tabulator")

businesses = pd.read_json("ratings.json").fillna("").rename(columns=str.capitalize)
name = pn.widgets.TextInput(name="Business name", placeholder="Search...")
town = pn.widgets.Select(name="Town", options=["All", *sorted(businesses["Town"].unique())])


def matching(rows, name, town):
    rows = rows[rows["Name"].str.contains(name.strip(), case=False, regex=False)]
    return rows if town == "All" else rows[rows["Town"] == town]


table = pn.widgets.Tabulator(businesses, pagination="remote", page_size=20, show_index=False, disabled=True)
table.add_filter(pn.bind(matching, name=name, town=town))

pn.template.BootstrapTemplate(title="Food hygiene ratings", sidebar=[name, town], main=[table]).servable()
