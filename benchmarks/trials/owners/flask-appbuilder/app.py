import json
import sys
from pathlib import Path

from flask import Flask
from flask_appbuilder import AppBuilder, Model, ModelView
from flask_appbuilder.models.sqla.base import SQLA
from flask_appbuilder.models.sqla.interface import SQLAInterface
from sqlalchemy import Column, Integer, String


class Business(Model):
    __tablename__ = "business"
    id = Column(Integer, primary_key=True)
    licence = Column(String(10), unique=True)
    name = Column(String(100))
    type = Column(String(40))
    address = Column(String(100))
    town = Column(String(40))
    rating = Column(String(40))
    inspected = Column(String(10))


class BusinessView(ModelView):
    datamodel = SQLAInterface(Business)
    list_columns = "licence name type address town rating inspected".split()


app = Flask(__name__)
app.config.update(
    SECRET_KEY="only-for-a-trial-on-loopback",
    SQLALCHEMY_DATABASE_URI=f"sqlite:///{Path.cwd()}/app.db",
    APP_NAME="Food hygiene ratings",
)
with app.app_context():
    database = SQLA(app)
    Model.metadata.create_all(database.engine)
    builder = AppBuilder(app, database.session)
    builder.add_view(BusinessView, "Businesses")


@app.cli.command()
def fill():
    database.session.add_all(Business(**business) for business in json.load(sys.stdin))
    database.session.commit()
    for right, view in [("can_list", "BusinessView"), ("can_show", "BusinessView"), ("menu_access", "Businesses")]:
        builder.sm.add_permission_role(builder.sm.get_public_role(), builder.sm.find_permission_view_menu(right, view))
