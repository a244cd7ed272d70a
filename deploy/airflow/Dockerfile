FROM apache/airflow:3.3.2
# Naming Airflow's own version keeps pip from changing it.
RUN pip install --no-cache-dir "apache-airflow==${AIRFLOW_VERSION}" \
    apache-airflow-providers-openlineage==2.20.3 apache-airflow-providers-trino==6.7.1
