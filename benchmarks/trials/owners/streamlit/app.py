import pandas as pd
import streamlit as st

st.set_page_config(page_title="空气质量监测数据查询", layout="wide")
st.title("空气质量监测数据查询")

samples = pd.read_json("samples.json")
station = st.sidebar.text_input("监测点名称")
district = st.sidebar.selectbox("区县", ["全部", *samples["区县"].unique()])

found = samples[samples["监测点"].str.contains(station.strip(), regex=False)]
if district != "全部":
    found = found[found["区县"] == district]

st.write(f"共 {len(found)} 条记录")
st.dataframe(found, hide_index=True)
