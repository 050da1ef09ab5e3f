sluice_add_script_test(docs-samples samples.py)
sluice_add_script_test(docs-pages pages_test.py)
sluice_add_script_test(docs-charts ../bench/chart.py --check)
