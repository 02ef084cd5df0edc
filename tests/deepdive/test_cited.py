from assay.deepdive.cited import CitedCode
from assay.evidence.checker import Checker
from tests.support import tern


def test_a_sentence_may_name_a_library_that_the_cited_file_imports(open_dive):
    code = CitedCode(open_dive({**tern.CODE, "gate.py": "import quuxflow as qf\n\ngate = qf.sigmoid\n"}).study)
    cited = [code.cite("gate.py", 3)]
    checker = Checker(code.dossier())
    assert checker.check_names("The gate is QuuxFlow's sigmoid.", cited).publishable
    assert not checker.check_names("The gate is ZorbFlow's sigmoid.", cited).publishable
