from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0016_refreshes"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="runsource",
            name="lists",
        ),
    ]
