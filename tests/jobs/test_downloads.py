import io
import re
import zipfile
from pathlib import Path

from ..collector.helpers import only_sqlite
from .helpers import Worker, host_job, truth, wrong

pytestmark = only_sqlite


def offered(admin, project):
    return set(re.findall('/download/(.*?)"', admin.get(f"/admin/{project.key}/").text))


def test_results_are_offered_only_once_there_are_answers(store, admin):
    project = host_job(store)
    assert offered(admin, project) == {"answers.csv", "payments.csv"}
    assert admin.get(f"/admin/{project.key}/download/answers.csv").text.startswith("task,")
    link = f"/admin/{project.key}/download/labels.csv"
    page = admin.get(link, headers={"Accept": "text/html"}).text
    assert "no answers yet" in page
    assert "Back to the overview" in page


def test_every_file_that_the_report_names_is_offered(store, client, admin):
    project = host_job(store, 6, answers_per_task=2)
    Worker(client, project, "a").answer_all(truth)
    Worker(client, project, "b").answer_all(lambda task: (wrong if task == "t1" else truth)(task))
    files = zipfile.ZipFile(
        io.BytesIO(admin.get(f"/admin/{project.key}/download/results.zip").data)
    )
    named = set(re.findall(r"\w+\.csv", files.read("report.html").decode()))
    assert {"audit.csv", "more_answers.csv"} <= named <= offered(admin, project)
    assert {*named, "prolific/approve.txt"} <= set(files.namelist())
    assert admin.get(f"/admin/{project.key}/download/audit.csv").data == files.read("audit.csv")


def test_the_audit_sheet_leads_to_an_image_that_has_no_address(store, client, admin, cli):
    image = "data:image/gif;base64,R0lGODlhAQABAAAAACw="
    Path("items.csv").write_text(f'task,image\na&b,"{image}"\n')
    cli("project", "create", "job", "--items=items.csv", "--labels=yes,no")
    Worker(client, store.projects.named("job"), "a").answer()
    cli("analyze", "--project=job")
    address = re.search(r"/admin/[^,]*", Path("results/audit.csv").read_text())[0]
    assert f'<img src="{image}"' in admin.get(address).text
