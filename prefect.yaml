# The deployments for a work pool: `prefect deploy --all`. See docs/service.md.
name: assay

# Every worker has Assay installed, so there is no code to fetch.
pull:
  - prefect.deployments.steps.set_working_directory:
      directory: .

definitions:
  pool: &pool
    name: assay

deployments:
  - name: research
    entrypoint: flows.release.research
    concurrency_limit: 4
    work_pool: *pool
  - name: retry
    entrypoint: flows.retry.retry
    concurrency_limit: 4
    work_pool: *pool
  - name: deepdive
    entrypoint: flows.deepdive.deepdive
    concurrency_limit: 4
    work_pool: *pool
  - name: xray
    entrypoint: flows.xray.xray
    concurrency_limit: 4
    work_pool: *pool
  - name: compare
    entrypoint: flows.library.compare
    concurrency_limit: 2
    work_pool: *pool
  - name: digest
    entrypoint: flows.library.digest
    concurrency_limit: 1
    work_pool: *pool
  - name: watch
    entrypoint: flows.watch.watch
    concurrency_limit: 1
    work_pool: *pool
    schedules:
      - cron: "17 * * * *"
        slug: check
  - name: edit-watch
    entrypoint: flows.watch.edit_watch
    concurrency_limit: 1
    work_pool: *pool
  - name: research-watched
    entrypoint: flows.watch.research_watched
    concurrency_limit: 2
    work_pool: *pool
