import Aura from '@primeuix/themes/aura'
import 'primeicons/primeicons.css'
import PrimeVue from 'primevue/config'
import { createApp } from 'vue'
import App from './App.vue'

createApp(App).use(PrimeVue, { theme: { preset: Aura } }).mount('#app')
