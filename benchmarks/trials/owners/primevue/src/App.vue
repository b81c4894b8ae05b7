<template>
  <h1>Harlow County building permits</h1>
  <DataTable v-model:filters="filters" v-model:first="first" :value="permits" lazy paginator :rows="10"
    :rowsPerPageOptions="[10, 25, 50]" :totalRecords="total" :loading="loading" dataKey="id" filterDisplay="row"
    paginatorTemplate="FirstPageLink PrevPageLink PageLinks NextPageLink LastPageLink CurrentPageReport RowsPerPageDropdown"
    currentPageReportTemplate="Showing {first} to {last} of {totalRecords} permits"
    @page="load" @sort="load" @filter="load">
    <template #header>
      <div style="display: flex; justify-content: flex-end">
        <IconField>
          <InputIcon class="pi pi-search" />
          <InputText v-model="filters.q.value" placeholder="Keyword Search" @keydown.enter="load({ first: 0 })" />
        </IconField>
      </div>
    </template>
    <template #empty>No permits found.</template>
    <Column field="number" header="Permit" sortable :showFilterMenu="false">
      <template #filter="{ filterModel, filterCallback }">
        <InputText v-model="filterModel.value" placeholder="Search by number" fluid @keydown.enter="filterCallback()" />
      </template>
    </Column>
    <Column field="address" header="Address" :showFilterMenu="false">
      <template #filter="{ filterModel, filterCallback }">
        <InputText v-model="filterModel.value" placeholder="Search by address" fluid @keydown.enter="filterCallback()" />
      </template>
    </Column>
    <Column field="town" header="Town" sortable :showFilterMenu="false">
      <template #filter="{ filterModel, filterCallback }">
        <Select v-model="filterModel.value" :options="towns" placeholder="Any" showClear @change="filterCallback()" />
      </template>
    </Column>
    <Column field="work" header="Work" />
    <Column field="value" header="Value" sortable>
      <template #body="{ data }">{{ data.value.toLocaleString('en-US', { style: 'currency', currency: 'USD' }) }}</template>
    </Column>
    <Column field="filed" header="Filed" sortable>
      <template #body="{ data }">{{ formatDate(data.filed) }}</template>
    </Column>
    <Column field="status" header="Status" :showFilterMenu="false">
      <template #body="{ data }"><Tag :value="data.status" :severity="severities[data.status]" /></template>
      <template #filter="{ filterModel, filterCallback }">
        <Select v-model="filterModel.value" :options="Object.keys(severities)" placeholder="Select One" showClear
          @change="filterCallback()" />
      </template>
    </Column>
  </DataTable>
</template>

<script setup>
import { Column, DataTable, IconField, InputIcon, InputText, Select, Tag } from 'primevue'
import { onMounted, ref } from 'vue'

const towns = ['Ashford', 'Brookhaven', 'Castleton', 'Dunmore', 'East Linton', 'Fairview', 'Glenwood', 'Harlow Bay',
  'Kingsley', 'Milton']
const severities = { Issued: 'info', Completed: 'success', 'Under review': 'warn', Expired: 'secondary', Withdrawn: 'danger' }
const filters = ref(Object.fromEntries(['q', 'number', 'address', 'town', 'status'].map(name => [name, { value: null }])))
const permits = ref([])
const total = ref(0)
const first = ref(0)
const loading = ref(false)
let view = { first: 0, rows: 10 }

const formatDate = day =>
  new Date(`${day}T12:00`).toLocaleDateString('en-US', { day: '2-digit', month: '2-digit', year: 'numeric' })

async function load(event) {
  view = { ...view, ...event }
  first.value = view.first
  loading.value = true
  const query = new URLSearchParams({ first: view.first, rows: view.rows })
  if (view.sortField) {
    query.set('sortField', view.sortField)
    query.set('sortOrder', view.sortOrder)
  }
  for (const [name, { value }] of Object.entries(filters.value)) if (value) query.set(name, value)
  const reply = await (await fetch(`/api/permits?${query}`)).json()
  permits.value = reply.data
  total.value = reply.totalRecords
  loading.value = false
}

onMounted(load)
</script>
