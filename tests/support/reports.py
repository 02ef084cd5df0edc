"""A one-page report in the forms that arXiv serves."""

BODY = [f"Stage {number} of training used more data and a lower learning rate than before." for number in range(12)]


def report_pdf(title, body=BODY):
    import pymupdf

    with pymupdf.open() as pdf:
        page = pdf.new_page()
        if title:
            page.insert_text((72, 90), title, fontsize=18, fontname="hebo")
            page.insert_text((72, 140), "1 Introduction", fontsize=13, fontname="hebo")
        page.insert_text((72, 165), body, fontsize=10)
        return pdf.tobytes()


def report_latex(body=BODY):
    return "\n\n".join([r"\documentclass{article}\begin{document}\section{Training}", *body, r"\end{document}"])


def report_html(body=BODY):
    paragraphs = "".join(f'<div class="ltx_para"><p class="ltx_p">{text}</p></div>' for text in body)
    return f'<html><body><article class="ltx_document">{paragraphs}</article></body></html>'
